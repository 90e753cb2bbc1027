//! The game's built-in screens, such as shops and the save menu. Each blocks within one tick, and is not played key by key:
//! what the player does there is a recorded answer, or a default.

use super::Play;
use super::schedule::Cause;
use crate::engines::ohrrpgce::game::bytes::At;
use crate::engines::ohrrpgce::game::fields::TriggerKind;
use crate::engines::ohrrpgce::game::general::Preference;
use crate::engines::ohrrpgce::game::records::Item;

impl Play<'_> {
    pub fn pick_save_slot(&mut self) -> i32 {
        self.assume("savemenu", &[], self.state.last_save_slot.max(1))
    }

    pub fn pick_load_slot(&mut self) -> i32 {
        self.assume("loadmenu", &[], 0)
    }

    /// Returns the text box of the item that the player uses, or 0.
    pub fn items_screen(&mut self) -> i32 {
        let item = self.assume("itemsmenu", &[], -1);
        let Some(&Item { text_box: text_box @ 1.., consumed, .. }) =
            self.game.items.at(item).filter(|_| self.state.party.count(item) > 0)
        else {
            return 0;
        };
        self.take_item(item, consumed.into());
        self.party_changed();
        text_box
    }

    /// Opens what a special menu item stands for, and returns a text box to show afterwards, or 0.
    pub fn special_screen(&mut self, screen: i32) -> i32 {
        match screen {
            0 => return self.items_screen(),
            1 => _ = self.assume("spellsmenu", &[], 0),
            3 => _ = self.assume("equipmenu", &[], 0),
            4..=6 => _ = self.assume("teammenu", &[], 0),
            8 | 13 => {
                let slot = self.pick_save_slot();
                self.save_in_slot(slot);
            }
            9 => {
                let slot = self.pick_load_slot();
                self.request_load(slot, &[]);
            }
            10 => self.state.requests.quit |= self.assume("quitmenu", &[], 0) != 0,
            _ => _ = self.trace.effect("screen").with("special", screen),
        }
        0
    }

    /// Nothing is bought, sold or hired. If the shop has an inn, the player may stay.
    pub fn visit_shop(&mut self, number: i32) -> Option<()> {
        let shop = self.game.shops.at(number)?;
        self.assume("useshop", &[number], 0);
        if shop.has_inn && self.visit_inn(shop.inn_price) {
            self.trigger(TriggerKind::Inn, shop.inn_script, &[], Cause::Set("text_box"));
        }
        Some(())
    }

    /// Returns whether the party stayed.
    pub fn visit_inn(&mut self, price: i32) -> bool {
        let money = self.state.party.money;
        let stays = money >= price && self.assume("inn", &[price], 1) != 0;
        if stays {
            self.set_money(money.saturating_sub(price));
            self.rest(None);
        }
        stays
    }

    /// Heals the active party. Whether the dead are revived is up to the game's preference, unless it is given.
    pub fn rest(&mut self, revives: Option<bool>) {
        let revives =
            revives.unwrap_or(!self.state.general.preference(Preference::InnsLeaveTheDead));
        for slot in 0..super::party::ACTIVE_SLOTS {
            if let Some(hero) =
                self.state.party_mut().hero_mut(slot).filter(|hero| revives || hero.current[0] > 0)
            {
                hero.current[..2].copy_from_slice(&hero.maximum[..2]);
                hero.level_mp = super::stats::level_mp(hero.level);
            }
        }
        self.party_changed();
    }
}

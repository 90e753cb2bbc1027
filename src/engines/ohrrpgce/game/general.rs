//! The game-wide settings, and those of one map. Scripts read and write both by word number, so they stay arrays.

use super::bytes::Bytes;

/// Word numbers in the `.gen` lump.
pub mod word {
    pub const LAST_MAP: usize = 0;
    pub const LAST_TILESET: usize = 33;
    pub const LAST_ATTACK: usize = 34;
    pub const LAST_HERO: usize = 35;
    pub const LAST_ENEMY: usize = 36;
    pub const LAST_FORMATION: usize = 37;
    pub const LAST_BOX: usize = 39;
    pub const NEW_GAME_SCRIPT: usize = 41;
    pub const DEATH_SCRIPT: usize = 42;
    pub const SUSPENDED: usize = 44;
    pub const CAMERA_MODE: usize = 45;
    pub const CAMERA_ARGUMENTS: usize = 46;
    pub const DAYS: usize = 51;
    pub const HOURS: usize = 52;
    pub const MINUTES: usize = 53;
    pub const SECONDS: usize = 54;
    pub const LAST_VEHICLE: usize = 55;
    pub const LOAD_GAME_SCRIPT: usize = 57;
    pub const DAMAGE_CAP: usize = 63;
    pub const STAT_CAPS: usize = 65;
    pub const PALETTE: usize = 78;
    pub const LAST_PALETTE: usize = 79;
    pub const LAST_MENU: usize = 80;
    pub const LAST_MENU_ITEM: usize = 81;
    pub const LAST_ITEM: usize = 82;
    pub const LAST_INVENTORY_SLOT: usize = 85;
    pub const LEVEL_CAP: usize = 87;
    pub const UNLOCKED_RESERVE_SHARE: usize = 90;
    pub const LOCKED_RESERVE_SHARE: usize = 91;
    pub const VERSION: usize = 95;
    pub const START_MONEY: usize = 96;
    pub const LAST_SHOP: usize = 97;
    pub const START_X: usize = 102;
    pub const START_Y: usize = 103;
    pub const START_MAP: usize = 104;
    pub const LEVEL_MAX: usize = 191;
    pub const STACK_SIZE: usize = 193;
    pub const SCREEN_WIDTH: usize = 194;
    pub const SCREEN_HEIGHT: usize = 195;
    pub const MENU_ACTION_SCRIPT: usize = 196;
    pub const TICK_MILLISECONDS: usize = 198;
    pub const START_HERO: usize = 206;
    pub const START_BOX: usize = 207;
    pub const DEFAULT_KEYPRESS_SCRIPT: usize = 215;
    pub const DEFAULT_EACH_STEP_SCRIPT: usize = 216;
    pub const DEFAULT_AFTER_BATTLE_SCRIPT: usize = 217;
    pub const DEFAULT_INSTEAD_OF_BATTLE_SCRIPT: usize = 218;
    pub const DEFAULT_AUTORUN_SCRIPT: usize = 219;
    pub const TICKS_PER_WALK_FRAME: usize = 229;
    pub const ADD_HERO_SCRIPT: usize = 230;
    pub const REMOVE_HERO_SCRIPT: usize = 231;
    pub const MOVE_HERO_SCRIPT: usize = 232;
}

/// Word numbers in a record of the `.map` lump.
pub mod map_word {
    pub const MINIMAP_ALLOWED: usize = 2;
    pub const SAVING_ALLOWED: usize = 3;
    pub const EDGE: usize = 5;
    pub const AUTORUN_SCRIPT: usize = 7;
    pub const AUTORUN_ARGUMENT: usize = 8;
    pub const HARM: usize = 9;
    pub const AFTER_BATTLE_SCRIPT: usize = 12;
    pub const INSTEAD_OF_BATTLE_SCRIPT: usize = 13;
    pub const EACH_STEP_SCRIPT: usize = 14;
    pub const KEYPRESS_SCRIPT: usize = 15;
    pub const WALKABOUT_ORDER: usize = 16;
    pub const NPC_MEMORY: usize = 17;
    pub const TILE_MEMORY: usize = 18;
    pub const LAYERS_UNDER_WALKABOUTS: usize = 31;
    pub const NPC_MOVE_ZONE: usize = 32;
    pub const NPC_AVOID_ZONE: usize = 33;
    pub const PATH_OBSTRUCTION: usize = 378;
    pub const MENU_KEY_DISABLED: usize = 379;
    pub const HERO_MOVE_ZONE: usize = 380;
    pub const HERO_AVOID_ZONE: usize = 381;
}

/// The preference bits that change what is modelled.
#[derive(Clone, Copy)]
pub enum Preference {
    Caterpillar = 1,
    LevelUpKeepsHp = 2,
    LevelUpKeepsMp = 3,
    InnsLeaveTheDead = 4,
    DoubleTriggering = 10,
    SkipTitle = 11,
    PauseOnAllBattleMenus = 13,
    OldPushing = 16,
    SavesLeaveScriptFields = 18,
    DeadHeroesGainExperience = 19,
    HarmWholeParty = 28,
    UndividedExperience = 30,
    ManyTags = 32,
    WaitSkipBug = 33,
    ImmediateTextBoxes = 34,
    CaterpillarFollowsSpeed = 41,
    FixedDirectionOrder = 57,
    NoUseKeyRepeat = 58,
}

/// What a script can suspend, by bit number.
#[derive(Clone, Copy)]
pub enum Suspend {
    Npcs = 0,
    Player = 1,
    Obstruction = 2,
    HeroWalls = 3,
    NpcWalls = 4,
    Caterpillar = 5,
    RandomBattles = 6,
    BoxAdvance = 7,
    Overlay = 8,
    MapMusic = 9,
    Doors = 10,
    Timers = 11,
    BoxControls = 12,
    Walkabouts = 13,
}

#[derive(Clone)]
pub struct General(pub [i32; 500]);

impl General {
    /// Reads the lump and makes the upgrades that the game makes when it opens an older file.
    pub fn read(lump: Bytes, fixes: Bytes) -> Result<Self, String> {
        if lump.byte(0) != 0xfd {
            return Err("does not start with the byte 0xFD, so it holds no general settings".into());
        }
        let mut general = Self(lump.skip(7).words(0));
        let version = general.0[word::VERSION];
        if version < 5 {
            return Err(format!(
                "has format version {version}, from before 2003: open the game in the editor and save it"
            ));
        }
        if !fixes.bit(0, 24) {
            // These words once held a password table, whose leftovers would read as script triggers.
            general.0[199..].fill(0);
        }
        if !fixes.bit(0, 5) {
            general.set_preference(Preference::OldPushing, true);
        }
        for (index, default) in [
            (word::TICK_MILLISECONDS, 55),
            (word::SCREEN_WIDTH, 320),
            (word::SCREEN_HEIGHT, 200),
            (word::LEVEL_MAX, 99),
            (word::LEVEL_CAP, 99),
            (word::STACK_SIZE, 99),
        ] {
            if general.0[index] <= 0 {
                general.0[index] = default;
            }
        }
        Ok(general)
    }

    pub fn preference(&self, preference: Preference) -> bool {
        let bit = preference as usize;
        self.0[preference_word(bit)] >> (bit % 16) & 1 == 1
    }

    pub fn set_preference(&mut self, preference: Preference, on: bool) {
        let bit = preference as usize;
        self.set_bit(preference_word(bit), bit % 16, on);
    }

    pub fn suspended(&self, what: Suspend) -> bool {
        self.0[word::SUSPENDED] >> what as usize & 1 == 1
    }

    pub fn suspend(&mut self, what: Suspend, on: bool) {
        self.set_bit(word::SUSPENDED, what as usize, on);
    }

    fn set_bit(&mut self, index: usize, bit: usize, on: bool) {
        self.0[index] = self.0[index] & !(1 << bit) | i32::from(on) << bit;
    }

    /// How many records there are, given the word that holds the last one's number.
    pub fn count(&self, last: usize) -> usize {
        super::bytes::count(self.0[last].saturating_add(1))
    }

    pub fn tick_milliseconds(&self) -> i32 {
        self.0[word::TICK_MILLISECONDS].clamp(1, 1000)
    }
}

fn preference_word(bit: usize) -> usize {
    match bit {
        ..16 => 101,
        16..48 => 177 + (bit - 16) / 16,
        _ => 222 + (bit - 48) / 16,
    }
}

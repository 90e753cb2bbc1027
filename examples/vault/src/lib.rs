//! A vault that opens to three coins, and shuts again two seconds later.

use serde::{Deserialize, Serialize};
use tickproof::{Catalog, Engine, Explore, Kind, Result, Save, Saves};
use tickproof::{Setup, Snapshot, State, Trace, Trigger};

const PRICE: u32 = 3;
const OPEN_TICKS: u32 = 120;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Insert { coins: u8 },
    Kick,
}

#[derive(Clone, Default, Serialize)]
pub struct Vault {
    coins: u32,
    open_for: u32,
}

impl Engine for Vault {
    const NAME: &str = "vault";
    type Input = Input;

    fn start(_: &Setup) -> Result<Self> {
        Ok(Self::default())
    }

    fn apply(&mut self, input: &Input, trace: &mut Trace) -> Result<()> {
        self.coins = match input {
            Input::Insert { coins } => self.coins.saturating_add(u32::from(*coins)),
            Input::Kick => 0,
        };
        trace.set("coins", self.coins);
        Ok(())
    }

    fn step(&mut self, trace: &mut Trace) -> Result<()> {
        if self.open_for == 1 {
            trace.fire("shut").because(Kind::Fire, "open");
        }
        self.open_for = self.open_for.saturating_sub(1);
        if self.open_for == 0 && self.coins >= PRICE {
            (self.coins, self.open_for) = (self.coins - PRICE, OPEN_TICKS);
            trace.fire("open").because(Kind::Set, "coins");
            trace.set("coins", self.coins);
        } else if self.open_for == 0 {
            trace.miss("open", 50, || format!("it has {} of {PRICE} coins", self.coins));
        }
        Ok(())
    }

    // All the rest is optional.

    fn snapshot(&self) -> Option<Snapshot<Self>> {
        Some(Snapshot::of(self))
    }

    fn state(&self, state: &mut State) {
        state.put_all(self);
    }

    fn saves(&mut self) -> Option<&mut dyn Saves> {
        Some(self)
    }

    fn catalog(&self) -> Option<&dyn Catalog> {
        Some(self)
    }

    fn explore(&self) -> Option<&dyn Explore<Input>> {
        Some(self)
    }
}

impl Saves for Vault {
    fn save(&self) -> Result<Save> {
        Ok(Save::new((self.coins, self.open_for)))
    }

    fn load(&mut self, save: &Save, _: &mut Trace) -> Result<()> {
        (self.coins, self.open_for) = *save.get()?;
        Ok(())
    }
}

impl Catalog for Vault {
    fn triggers(&self) -> Vec<Trigger> {
        vec![Trigger::named("open"), Trigger::named("shut")]
    }
}

impl Explore<Input> for Vault {
    fn candidates(&self) -> Vec<Input> {
        vec![Input::Insert { coins: 1 }, Input::Insert { coins: 2 }, Input::Kick]
    }
}

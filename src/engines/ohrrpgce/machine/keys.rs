//! The keyboard, as the game polls it.

/// Scancodes.
pub mod key {
    pub const ESC: u8 = 1;
    pub const TAB: u8 = 15;
    pub const ENTER: u8 = 28;
    pub const CTRL: u8 = 29;
    pub const LEFT_SHIFT: u8 = 42;
    pub const RIGHT_SHIFT: u8 = 54;
    pub const RAW_ALT: u8 = 56;
    pub const SPACE: u8 = 57;
    pub const CAPS_LOCK: u8 = 58;
    pub const NUM_LOCK: u8 = 69;
    pub const SCROLL_LOCK: u8 = 70;
    pub const UP: u8 = 72;
    pub const LEFT: u8 = 75;
    pub const RIGHT: u8 = 77;
    pub const DOWN: u8 = 80;
    pub const SHIFT: u8 = 97;
    pub const LEFT_ALT: u8 = 98;
    pub const RIGHT_ALT: u8 = 99;
    pub const NUMPAD_ENTER: u8 = 103;
    pub const ALT: u8 = 119;
    pub const ANY_ENTER: u8 = 120;
    pub const LAST: u8 = 127;
}

const REPEAT_DELAY_MILLISECONDS: i32 = 500;
const REPEAT_MILLISECONDS: i32 = 55;

/// A set of scancodes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Keys(u128);

impl Keys {
    pub const USE: Self = Self::of(&[key::ENTER, key::SPACE, key::CTRL]);
    pub const MENU: Self = Self::of(&[key::ESC, key::ALT]);
    /// In the order of `Direction`.
    pub const ARROWS: [Self; 4] = [
        Self::of(&[key::UP]),
        Self::of(&[key::RIGHT]),
        Self::of(&[key::DOWN]),
        Self::of(&[key::LEFT]),
    ];
    const ANY_ARROW: Self = Self::of(&[key::UP, key::RIGHT, key::DOWN, key::LEFT]);
    /// Every key but the locks, which report their lamps, and the sides of Alt, which has a code for both.
    pub const ANY: Self = Self(
        !Self::of(&[
            key::CAPS_LOCK,
            key::NUM_LOCK,
            key::SCROLL_LOCK,
            key::LEFT_ALT,
            key::RIGHT_ALT,
        ])
        .0,
    );

    pub const fn of(keys: &[u8]) -> Self {
        match keys {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << (*first & key::LAST) | Self::of(rest).0),
        }
    }

    /// The keys behind a number that a script uses: a scancode, or a negative control.
    pub fn from_code(code: i32) -> Option<Self> {
        Some(match code {
            -1 => Self::ANY,
            -2 => Self::of(&[key::UP]),
            -3 => Self::of(&[key::DOWN]),
            -4 => Self::of(&[key::LEFT]),
            -5 => Self::of(&[key::RIGHT]),
            -6 => Self::USE,
            -7 | -9 => Self::MENU,
            -8 => Self::of(&[key::ESC, key::TAB]),
            0..=127 => Self::of(&[code as u8]),
            // A gamepad, of which there is none.
            128..=163 => Self(0),
            _ => return None,
        })
    }

    /// The keys that end a wait for these. A wait for the menu key does not hold out for Alt to be let go.
    pub fn awaited(self) -> Self {
        if self == Self::MENU { Self(self.0 | 1 << key::RAW_ALT) } else { self }
    }

    /// One of the keys: Enter, if that is among them.
    pub fn example(self) -> u8 {
        if self.has(key::ENTER) { key::ENTER } else { self.0.trailing_zeros() as u8 & key::LAST }
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn has(self, key: u8) -> bool {
        self.0 >> key & 1 == 1
    }

    /// Adds the keys that stand for either of two.
    fn with_pairs(self) -> Self {
        let shift = self.meets(const { Self::of(&[key::LEFT_SHIFT, key::RIGHT_SHIFT]) });
        let enter = self.meets(const { Self::of(&[key::ENTER, key::NUMPAD_ENTER]) });
        Self(self.0 | u128::from(shift) << key::SHIFT | u128::from(enter) << key::ANY_ENTER)
    }
}

#[derive(Clone, Default)]
struct Poll {
    down: Keys,
    pressed: Keys,
    text: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Keyboard {
    /// What inputs have done since the last poll.
    next: Poll,
    now: Poll,
    repeated: Keys,
    /// How long each key that is down has been so, in milliseconds.
    held: Vec<(u8, i32)>,
    /// The time between polls, where a recording gives one that is not a tick's.
    pub poll_milliseconds: Option<u8>,
}

impl Keyboard {
    pub fn press(&mut self, key: u8) {
        self.next.pressed.0 |= Keys::of(&[key]).0;
    }

    pub fn hold(&mut self, key: u8, down: bool) {
        let bit = Keys::of(&[key]).0;
        self.next.down.0 = if down { self.next.down.0 | bit } else { self.next.down.0 & !bit };
    }

    pub fn type_text(&mut self, text: &[u8]) {
        self.next.text.extend(text);
    }

    pub fn poll(&mut self, tick_milliseconds: i32) {
        let elapsed = self.poll_milliseconds.map_or(tick_milliseconds, i32::from);
        let (down, pressed) =
            (self.next.down.with_pairs(), std::mem::take(&mut self.next.pressed).with_pairs());
        self.held.retain(|&(key, _)| down.has(key) && !pressed.has(key));
        let mut fresh = down.0 & (pressed.0 | !self.now.down.0);
        while fresh != 0 {
            self.held.push((fresh.trailing_zeros() as u8, 0));
            fresh &= fresh - 1;
        }
        self.now = Poll { down, pressed, text: std::mem::take(&mut self.next.text) };
        self.held.iter_mut().for_each(|(_, time)| *time = time.saturating_add(elapsed));
        self.repeated = Keys(0);
        for &(key, time) in &self.held {
            // The arrows share a clock, so that two of them repeat together.
            let time = if Keys::ANY_ARROW.has(key) { self.held_for(Keys::ANY_ARROW) } else { time }
                - REPEAT_DELAY_MILLISECONDS;
            if time >= 0 && time / REPEAT_MILLISECONDS > (time - elapsed) / REPEAT_MILLISECONDS {
                self.repeated.0 |= 1 << key;
            }
        }
    }

    /// A second poll in one tick: keys stay down, but presses are used up.
    pub fn forget_presses(&mut self) {
        self.now = Poll { down: self.now.down, ..Poll::default() };
        self.repeated = Keys(0);
    }

    pub fn is_down(&self, keys: Keys) -> bool {
        self.now.down.meets(keys)
    }

    pub fn is_new_press(&self, keys: Keys) -> bool {
        self.now.pressed.meets(keys)
    }

    /// Pressed since the last poll, or held long enough to repeat.
    pub fn is_press(&self, keys: Keys) -> bool {
        self.first_press(keys).is_some()
    }

    pub fn first_press(&self, keys: Keys) -> Option<i32> {
        let presses = (self.now.pressed.0 | self.repeated.0) & keys.0;
        (presses != 0).then(|| presses.trailing_zeros() as i32)
    }

    /// Down, or tapped so briefly that it is already up.
    pub fn is_active(&self, keys: Keys) -> bool {
        self.is_down(keys) || self.is_new_press(keys)
    }

    pub fn held_for(&self, keys: Keys) -> i32 {
        self.held
            .iter()
            .filter(|&&(key, _)| keys.has(key))
            .map(|&(_, time)| time)
            .max()
            .unwrap_or(0)
    }

    pub fn text(&self) -> &[u8] {
        &self.now.text
    }
}

//! Positions and directions.

use std::ops::{Add, Div, Mul, Sub};

/// The side of a tile, in pixels.
pub const TILE: i32 = 20;

/// A position or distance, in tiles or pixels. Scripts can supply any number, so arithmetic wraps as the game's does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn map(self, each: impl Fn(i32) -> i32) -> Self {
        Self::new(each(self.x), each(self.y))
    }

    pub fn zip(self, other: Self, each: impl Fn(i32, i32) -> i32) -> Self {
        Self::new(each(self.x, other.x), each(self.y, other.y))
    }

    /// The tile that a pixel is in.
    pub fn tile(self) -> Self {
        self / TILE
    }

    pub fn nearest_tile(self) -> Self {
        self.map(|pixel| pixel.wrapping_add(TILE / 2)).tile()
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_add)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.zip(other, i32::wrapping_sub)
    }
}

impl Mul<i32> for Point {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        self.map(|value| value.wrapping_mul(factor))
    }
}

impl Div<i32> for Point {
    type Output = Self;
    fn div(self, divisor: i32) -> Self {
        self.map(|value| value / divisor)
    }
}

/// In the order that the game numbers them, which is also the order of a tile's wall bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    #[default]
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn from_number(number: i32) -> Self {
        Self::ALL[(number.unsigned_abs() % 4) as usize]
    }

    /// Turns clockwise by quarters.
    pub fn turn(self, quarters: i32) -> Self {
        Self::from_number((self as i32 + quarters).rem_euclid(4))
    }

    pub fn step(self) -> Point {
        match self {
            Self::Up => Point::new(0, -1),
            Self::Right => Point::new(1, 0),
            Self::Down => Point::new(0, 1),
            Self::Left => Point::new(-1, 0),
        }
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub fn wall(self) -> u8 {
        1 << self as u8
    }
}

//! Moves a box of any size across the map until it meets a wall, for scripts that do their own walking.

use super::collision::Walls;
use super::layout::Area;
use super::maps::Place;
use super::stats::whole;
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

/// A box that meets only the corner of a wall has both sides in its result, this many bits up.
const CORNER_SHIFT: u32 = 24;
const LOOK_FUEL: i64 = 8;
const SIDEWAYS: i32 = 0b1010;
const UP_OR_DOWN: i32 = 0b0101;

/// How far a box got, and which of its sides were stopped, as wall bits.
pub struct Swept {
    pub moved: Point,
    pub sides: i32,
}

/// A map's walls, each look at which is paid for. Once the fuel is gone there are walls everywhere.
pub struct Sweeper<'a> {
    pub map: &'a Place,
    pub fuel: &'a mut i64,
}

impl Sweeper<'_> {
    /// With a `friction` under 100 percent, what is left of the move goes on along the wall.
    pub fn slide(&mut self, area: Area, mut go: Point, friction: i32) -> Swept {
        let mut moved = Point::ZERO;
        loop {
            let leg = self.sweep(Area { corner: area.corner + moved, ..area }, go);
            (moved, go) = (moved + leg.moved, go - leg.moved);
            let stopped = match leg.sides & (SIDEWAYS | UP_OR_DOWN) {
                0 if go.x.unsigned_abs() <= go.y.unsigned_abs() => SIDEWAYS,
                0 => UP_OR_DOWN,
                sides => sides,
            };
            let onward = |left: i32, axis: i32| match stopped & axis {
                0 => (i64::from(left) * i64::from(100 - friction) / 100) as i32,
                _ => 0,
            };
            go = Point::new(onward(go.x, SIDEWAYS), onward(go.y, UP_OR_DOWN));
            if go == Point::ZERO {
                return Swept { moved, sides: leg.sides };
            }
        }
    }

    /// Stops wherever a leading edge of the box comes to a line between tiles, and looks at the tiles beyond it.
    fn sweep(&mut self, Area { corner, size }: Area, go: Point) -> Swept {
        let sign = go.map(i32::signum);
        let leading = corner + size.zip(go, |size, go| if go > 0 { size } else { 0 });
        // How far the box has to move on each axis to reach the next line.
        let mut lines = leading.zip(go, |edge, go| match edge.rem_euclid(TILE) {
            past if go > 0 => (TILE - past) % TILE,
            past => -past,
        });
        let across = if go.x > 0 { Direction::Right } else { Direction::Left };
        let down = if go.y > 0 { Direction::Down } else { Direction::Up };
        let share = |part: i32, whole: i32| match whole {
            0 => f64::INFINITY,
            _ => f64::from(part) / f64::from(whole),
        };
        while share(lines.x, go.x).min(share(lines.y, go.y)) < 1.0 && *self.fuel >= 0 {
            *self.fuel -= LOOK_FUEL;
            let level = |start: i32, slope: f64, other: i32| {
                whole(f64::from(start) + slope * f64::from(other)).wrapping_sub(start)
            };
            let moved = match share(lines.x, go.x) < share(lines.y, go.y) {
                true => Point::new(lines.x, level(corner.y, share(go.y, go.x), lines.x)),
                false => Point::new(level(corner.x, share(go.x, go.y), lines.y), lines.y),
            };
            let first = (corner + moved).tile();
            let last = (corner + moved + size - Point::new(1, 1)).tile();
            let beyond = Point::new(
                if go.x > 0 { last.x } else { first.x },
                if go.y > 0 { last.y } else { first.y },
            ) + sign;

            let mut sides = 0;
            if go.x != 0 && moved.x == lines.x {
                let column = (first.y..=last.y).map(|y| Point::new(beyond.x, y));
                sides |= self.stops(column, across, Direction::Down);
                lines.x = lines.x.saturating_add(sign.x * TILE);
            }
            if go.y != 0 && moved.y == lines.y {
                let row = (first.x..=last.x).map(|x| Point::new(x, beyond.y));
                sides |= self.stops(row, down, Direction::Right);
                lines.y = lines.y.saturating_add(sign.y * TILE);
            }
            let is_on_both = (moved - lines).map(|gap| gap % TILE) == Point::ZERO;
            let mut guards = |side: Direction| self.has_wall(beyond, side.turn(2));
            if sides == 0 && sign.x * sign.y != 0 && is_on_both && (guards(across) || guards(down))
            {
                sides = i32::from(across.wall() | down.wall()) << CORNER_SHIFT;
            }
            if sides != 0 {
                return Swept { moved, sides };
            }
        }
        Swept { moved: go, sides: 0 }
    }

    fn has_wall(&mut self, tile: Point, side: Direction) -> bool {
        *self.fuel -= LOOK_FUEL;
        *self.fuel < 0 || self.map.wall_between(tile, side, Walls::All)
    }

    /// The bit for a side, if one of the tiles in front of it has a wall that faces it or that it would meet end on.
    fn stops(
        &mut self,
        tiles: impl Iterator<Item = Point>,
        side: Direction,
        along: Direction,
    ) -> i32 {
        let mut tiles = tiles.peekable();
        while let Some(tile) = tiles.next() {
            if self.has_wall(tile, side.turn(2))
                || tiles.peek().is_some() && self.has_wall(tile, along)
            {
                return side.wall().into();
            }
        }
        0
    }
}

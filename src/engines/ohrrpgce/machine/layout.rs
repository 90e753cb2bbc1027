//! Where slices are on the screen.

use super::State;
use super::schedule::FUEL_PER_TICK;
use super::slices::{SliceId, fixed};
use crate::engines::ohrrpgce::game::point::{Point, TILE};
use crate::engines::ohrrpgce::game::slice::{Property, Shape, Slice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    pub fn of(self, point: Point) -> i32 {
        if self == Self::X { point.x } else { point.y }
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub corner: Point,
    pub size: Point,
}

impl Area {
    pub fn contains(self, point: Point) -> bool {
        let inside = point - self.corner;
        (0..self.size.x).contains(&inside.x) && (0..self.size.y).contains(&inside.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        let (apart, reach) =
            (self.corner * 2 + self.size - other.corner * 2 - other.size, self.size + other.size);
        apart.x.saturating_abs() < reach.x && apart.y.saturating_abs() < reach.y
    }
}

/// How far along a length its start (0), middle (1) or end (2) is.
pub fn edge_offset(length: i32, edge: i32) -> i32 {
    match edge {
        1 => length / 2,
        2 => length,
        _ => 0,
    }
}

impl Slice {
    pub fn anchor_offset(&self, size: Point) -> Point {
        size.zip(self.pair(Property::AnchorX, Property::AnchorY), edge_offset)
    }

    /// The position of an edge, measured as the slice's own position is.
    pub fn edge(&self, axis: Axis, edge: i32) -> i32 {
        let corner = self.pair(Property::X, Property::Y) - self.anchor_offset(self.size());
        axis.of(corner + self.size().map(|length| edge_offset(length, edge)))
    }

    /// The part of this slice's area in which the child with this index is laid out.
    fn room(&self, area: Area, index: impl Fn() -> i32) -> Area {
        use Property::*;
        let cell = match self.shape {
            Shape::Grid => {
                let (counts, index) = (self.pair(Columns, Rows).map(|count| count.max(1)), index());
                let size = area.size.zip(counts, i32::wrapping_div);
                Area {
                    corner: area.corner
                        + size
                            .zip(Point::new(index % counts.x, index / counts.x), i32::wrapping_mul),
                    size,
                }
            }
            _ => area,
        };
        let start = self.pair(PadLeft, PadTop);
        let padded = Area {
            corner: cell.corner + start,
            size: cell.size - start - self.pair(PadRight, PadBottom),
        };
        if self.shape == Shape::Panel
            && let index @ 0..2 = index()
        {
            self.panel_half(padded, index)
        } else {
            padded
        }
    }

    fn panel_half(&self, area: Area, index: i32) -> Area {
        use Property::*;
        let (axis, unit) = if self[Vertical] == 0 {
            (Axis::X, Point::new(1, 0))
        } else {
            (Axis::Y, Point::new(0, 1))
        };
        let shared = axis.of(area.size).wrapping_sub(self[Gap]);
        let primary = ((i64::from(shared) * i64::from(self[Percent]) / 100) as i32)
            .wrapping_add(self[Pixels]);
        let length = if index == self[Primary] { primary } else { shared.wrapping_sub(primary) };
        let spare = unit * axis.of(area.size).wrapping_sub(length);
        Area { corner: area.corner + spare * index, size: area.size - spare }
    }

    fn area_in(&self, room: Area) -> Area {
        use Property::*;
        let aligned = room.corner + room.size.zip(self.pair(AlignX, AlignY), edge_offset);
        let mut area = Area {
            corner: aligned + self.pair(X, Y) - self.anchor_offset(self.size()),
            size: self.size(),
        };
        if self[Fill] != 0 && self[FillMode] != 2 {
            (area.corner.x, area.size.x) = (room.corner.x, room.size.x);
        }
        if self[Fill] != 0 && self[FillMode] != 1 {
            (area.corner.y, area.size.y) = (room.corner.y, room.size.y);
        }
        area
    }
}

impl State {
    pub fn slice_area(&self, id: SliceId) -> Area {
        let line: Vec<SliceId> = self.slices.ancestry(id).collect();
        line.windows(2).rev().fold(
            Area { corner: Point::ZERO, size: self.screen() },
            |area, pair| match *pair {
                [fixed::MAP_ROOT, _] => {
                    Area { corner: self.camera * -1, size: self.map.size() * TILE }
                }
                [child, parent] => self.slices[child].area_in(
                    self.slices[parent].room(area, || self.slices.child_index(child) as i32),
                ),
                _ => area,
            },
        )
    }

    /// The slices under `parent` whose areas pass a test, in the order of the tree.
    pub fn slices_hit(
        &self,
        parent: SliceId,
        skipped: Option<SliceId>,
        descends: bool,
        visible_only: bool,
        hits: impl Fn(Area) -> bool,
    ) -> Vec<SliceId> {
        let mut found = Vec::new();
        let mut next = self.slices.node(parent).first;
        // Finding an area takes a walk of its own, so one call could outlast the tick's fuel.
        while let Some(id) = next.filter(|_| self.slices.effort.get() <= FUEL_PER_TICK as u64) {
            let slice = &self.slices[id];
            let counts = Some(id) != skipped
                && slice[Property::Template] == 0
                && (!visible_only || slice[Property::Visible] != 0);
            let hit = counts && hits(self.slice_area(id));
            found.extend((hit && slice.shape != Shape::Special).then_some(id));
            next = self.slices.next_in_tree(
                id,
                parent,
                descends && counts && (hit || slice[Property::Clip] == 0),
            );
        }
        found
    }
}

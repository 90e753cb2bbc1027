//! The camera, which is logic because scripts wait for it.

use super::State;
use crate::engines::ohrrpgce::game::general::{map_word, word};
use crate::engines::ohrrpgce::game::point::{Direction, Point, TILE};

/// The camera's modes. They and their arguments are general settings, which scripts can read.
pub mod mode {
    pub const STILL: i32 = -1;
    pub const HERO: i32 = 0;
    pub const NPC: i32 = 1;
    /// A direction, the ticks left, and pixels a tick.
    pub const PAN: i32 = 2;
    /// A position, and pixels a tick along each axis.
    pub const FOCUS: i32 = 3;
    pub const SLICE: i32 = 4;
}

impl State {
    pub fn screen(&self) -> Point {
        Point::new(self.general.0[word::SCREEN_WIDTH], self.general.0[word::SCREEN_HEIGHT])
            .map(|side| side.clamp(1, 10_000))
    }

    pub fn aim_camera(&mut self, mode: i32, arguments: &[i32]) {
        self.general.0[word::CAMERA_MODE] = mode;
        self.general.0[word::CAMERA_ARGUMENTS..][..arguments.len()].copy_from_slice(arguments);
    }

    pub fn focus_camera(&mut self, centre: Point, speed: i32) {
        let (target, speed) =
            (self.limit_camera(centre - self.screen() / 2), speed.saturating_abs());
        self.aim_camera(mode::FOCUS, &[target.x, target.y, speed, speed]);
    }

    pub fn camera_is_moving(&self) -> bool {
        matches!(self.general.0[word::CAMERA_MODE], mode::PAN | mode::FOCUS)
    }

    /// On a new map, the NPC that the camera followed is gone.
    pub fn release_camera(&mut self) {
        if self.general.0[word::CAMERA_MODE] == mode::NPC {
            self.aim_camera(mode::HERO, &[0]);
        }
    }

    pub fn limit_camera(&self, camera: Point) -> Point {
        let screen = self.screen();
        match self.map.settings[map_word::EDGE] {
            0 => camera.zip(self.map.size() * TILE - screen, |corner, spare| {
                if spare < 0 { spare / 2 } else { corner.clamp(0, spare) }
            }),
            _ => self.map.wrap(camera + screen / 2, TILE) - screen / 2,
        }
    }

    pub fn move_camera(&mut self) {
        if self.general.0[word::CAMERA_MODE] == mode::SLICE {
            self.place_walkabouts();
        }
        let [first, second, third, fourth] =
            std::array::from_fn(|index| self.general.0[word::CAMERA_ARGUMENTS + index]);
        let on_walker = |position: Point| position + Point::new(TILE, TILE) / 2 - self.screen() / 2;
        // Where it wants to be, and whether it carries on afterwards.
        let (wanted, goes_on) = match self.general.0[word::CAMERA_MODE] {
            mode::HERO => (on_walker(self.hero(first.clamp(0, 3) as usize).position), true),
            mode::NPC => match self
                .npc_in_slot(first as usize)
                .map(|npc| &self.npcs[npc])
                .filter(|npc| npc.present)
            {
                Some(npc) => (on_walker(npc.position), true),
                None => (self.camera, false),
            },
            mode::SLICE => match self.slices.find(first).map(|id| self.slice_area(id)) {
                Some(area) => (self.camera + area.corner + area.size / 2 - self.screen() / 2, true),
                None => (self.camera, false),
            },
            mode::PAN => {
                let wanted = self.camera
                    + Direction::from_number(first).step() * if second > 0 { third } else { 0 };
                self.aim_camera(mode::PAN, &[first, second.max(1) - 1]);
                (wanted, second > 1 && (self.map.wraps() || self.limit_camera(wanted) == wanted))
            }
            mode::FOCUS => {
                let (left, speed) =
                    (Point::new(first, second) - self.camera, Point::new(third, fourth));
                let stride = left.zip(speed, |left, speed| left.clamp(-speed.max(0), speed.max(0)));
                let speed = speed.zip(
                    left - stride,
                    |speed, still_left| if still_left == 0 { 0 } else { speed },
                );
                self.aim_camera(mode::FOCUS, &[first, second, speed.x, speed.y]);
                (self.camera + stride, speed != Point::ZERO)
            }
            _ => (self.camera, true),
        };
        self.camera = self.limit_camera(wanted);
        if !goes_on {
            self.aim_camera(mode::STILL, &[]);
        }
    }
}

//! Moving a box or a slice until it meets a wall.

use super::slice_properties::{area, assign, data};
use super::{Arguments, Command, batched_query, query};
use crate::engines::ohrrpgce::game::point::Point;
use crate::engines::ohrrpgce::game::slice::Property::{X, Y};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::layout::Area;
use crate::engines::ohrrpgce::machine::sweep::{Sweeper, Swept};

pub(super) const COMMANDS: &[Command] = &[
    query(623, "checkwallcollisionx", |play, a| Some(check(play, a)?.x)),
    query(624, "checkwallcollisiony", |play, a| Some(check(play, a)?.y)),
    batched_query(625, "moveslicewithwallchecking", |play, a| {
        let on_screen = area(play, a[0])?;
        let on_map = Area { corner: on_screen.corner + play.state.camera, ..on_screen };
        let Swept { moved, sides } = slide(play, on_map, a.point(1), a.or(3, 100));
        let position = data(play, a)?.pair(X, Y) + moved;
        assign(play, a, &[(X, position.x), (Y, position.y)]).and(Some(sides))
    }),
];

fn check(play: &mut Play, a: &Arguments) -> Option<Point> {
    let size = Some(a.point(2)).filter(|size| size.x >= 0 && size.y >= 0)?;
    Some(slide(play, Area { corner: a.point(0), size }, a.point(4), a.or(6, 100)).moved)
}

fn slide(play: &mut Play, area: Area, go: Point, friction: i32) -> Swept {
    let mut sweeper = Sweeper { map: &play.state.map, fuel: &mut play.state.schedule.fuel };
    sweeper.slide(area, go, friction.clamp(0, 100))
}

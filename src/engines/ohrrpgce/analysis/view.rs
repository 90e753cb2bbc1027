//! The game as characters, for the recorder.

use crate::engines::ohrrpgce::game::bytes::{At, text};
use crate::engines::ohrrpgce::game::map::Activation;
use crate::engines::ohrrpgce::game::point::{Direction, Point};
use crate::engines::ohrrpgce::machine::menus::OpenMenu;
use crate::engines::ohrrpgce::machine::text_boxes::OpenBox;
use crate::engines::ohrrpgce::{Input, Ohrrpgce, key_names};
use crate::{Panel, Scene, View};

const LEGEND: &str = "@ hero  N use  T touch  S step on  D door  # wall  ! harm  , foes";
const ALL_WALLS: u8 = 15;
const HARM: u8 = 64;

impl View<Input> for Ohrrpgce {
    /// A tile is two columns, which makes it about square: what is on it, and the wall to its right.
    fn scene(&self, columns: usize, rows: usize) -> Scene {
        let (state, map) = (&self.state, &self.game.maps[self.state.map.number]);
        let hero = state.hero(0).position.nearest_tile();
        let room = Point::new((columns / 2).min(1000) as i32, rows.min(1000) as i32)
            .zip(state.map.size(), i32::min);
        let corner =
            (hero - room / 2).zip(state.map.size() - room, |start, last| start.clamp(0, last));
        let row =
            |y| (0..room.x).flat_map(|x| self.cell(corner + Point::new(x, y), hero)).collect();
        let menus = state.menus.open.iter().map(|menu| self.menu_panel(menu));
        Scene {
            title: format!("{} at {},{}", map.label(state.map.number), hero.x, hero.y),
            rows: (0..room.y).map(row).collect(),
            legend: LEGEND.into(),
            panels: state
                .text_box
                .map(|open| self.box_panel(open))
                .into_iter()
                .chain(menus)
                .collect(),
        }
    }

    fn key(&self, name: &str) -> Option<Input> {
        key_names::scancode(name).ok().map(|_| Input::Key(name.into()))
    }
}

/// The game's font has icons in place of control characters.
fn printable(bytes: &[u8]) -> String {
    text(bytes).replace(char::is_control, "·")
}

impl Ohrrpgce {
    fn cell(&self, tile: Point, hero: Point) -> [char; 2] {
        let (state, map) = (&self.state, &self.game.maps[self.state.map.number]);
        let walls = |tile| state.map.walls.get(tile, 0).unwrap_or(0);
        let solid = |tile| walls(tile) & ALL_WALLS == ALL_WALLS;
        // The side of a solid tile needs no line of its own.
        let fenced = |direction: Direction| {
            let next = tile + direction.step();
            !solid(next)
                && (walls(tile) & direction.wall() != 0
                    || walls(next) & direction.turn(2).wall() != 0)
        };
        let npc = state.present_npcs().find(|npc| npc.position.nearest_tile() == tile);
        let beside = if solid(tile) {
            '#'
        } else if fenced(Direction::Right) {
            '|'
        } else {
            ' '
        };
        let content = match npc.map(|npc| state.definition(npc.id).activation()) {
            _ if tile == hero => {
                return ['@', ['^', '>', 'v', '<'][state.hero(0).direction as usize]];
            }
            Some(Activation::Use) => 'N',
            Some(Activation::Touch) => 'T',
            Some(Activation::StepOn) => 'S',
            None if map.door_at(tile).is_some() => 'D',
            None if solid(tile) => '#',
            None if walls(tile) & HARM != 0 => '!',
            None if fenced(Direction::Down) => '_',
            None if map.foes.get(tile, 0).is_some_and(|set| set > 0) => ',',
            None => '.',
        };
        [content, beside]
    }

    fn box_panel(&self, open: OpenBox) -> Panel {
        let text_box = &self.game.boxes[open.number];
        let mut lines: Vec<String> = text_box
            .lines
            .iter()
            .map(|line| printable(&self.state.expand(&self.game, line)))
            .collect();
        lines.truncate(
            lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1),
        );
        let selected = text_box.choices.as_ref().map(|_| lines.len() + open.choice);
        lines.extend(text_box.choices.iter().flatten().map(|choice| printable(&choice.text)));
        Panel { title: format!("text box {}", open.number), lines, selected }
    }

    fn menu_panel(&self, menu: &OpenMenu) -> Panel {
        let visible = || menu.items.iter().enumerate().filter(|(_, item)| item.is_visible());
        let lines = visible().map(|(_, item)| {
            let caption = printable(&self.state.caption(&self.game, &item.item));
            if item.disabled { format!("({caption})") } else { caption }
        });
        let name = self
            .game
            .menus
            .at(menu.number)
            .map(|stored| printable(&stored.name))
            .filter(|name| !name.is_empty());
        Panel {
            title: name.unwrap_or_else(|| "menu".into()),
            lines: lines.collect(),
            selected: visible().position(|(index, _)| Some(index) == menu.cursor),
        }
    }
}

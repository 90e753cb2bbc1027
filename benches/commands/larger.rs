//! Content with ten times as much in it as a real file.
//!
//! There is none for Megalo: the largest real gametypes are within a third of the game's limits.

#[path = "../../tests/ohrrpgce/builder/mod.rs"]
mod builder;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use builder::{ALWAYS, Game, HEIGHT, WIDTH};
use tickproof::{Harness, Recording};

/// Writes a larger version of some content into a folder, if the game could have one.
pub fn tenfold(content: &Path, folder: &Path) -> Option<PathBuf> {
    let (name, bytes) = match content.extension()?.to_str()? {
        "map" => ("tenfold.map", mission(content).into_bytes()),
        "rpg" | "rpgdir" => ("tenfold.rpg", game(content)),
        _ => return None,
    };
    fs::write(folder.join(name), bytes).unwrap();
    Some(folder.join(name))
}

/// The map, with nine more copies of its triggers, tags and objects. Each copy refers to itself.
fn mission(map: &Path) -> String {
    const COPIED: [&str; 7] =
        ["[Triggers]", "[Events]", "[Actions]", "[Tags]", "[Structures]", "[Units]", "[Infantry]"];
    let mut text = String::from_utf8_lossy(&fs::read(map).unwrap()).into_owned();
    let (original, mut section, mut rows) = (text.clone(), "", Vec::new());
    for line in original.lines().map(str::trim) {
        match line.split_once('=') {
            _ if line.starts_with('[') => section = line,
            Some((key, value)) if COPIED.contains(&section) => rows.push((section, key, value)),
            _ => {}
        }
    }
    let named = rows.iter().filter(|(section, ..)| ["[Triggers]", "[Tags]"].contains(section));
    let ids: BTreeSet<_> = named.map(|(_, key, _)| *key).collect();
    for copy in 1..10 {
        let renamed = |field: &str| {
            if ids.contains(field) { format!("{field}c{copy}") } else { field.into() }
        };
        for (section, key, value) in &rows {
            let fields: Vec<String> = value.split(',').map(renamed).collect();
            write!(text, "\n{section}\n{key}c{copy}={}", fields.join(",")).unwrap();
        }
    }
    text
}

/// A game with ten times the scripts, commands and text boxes, and a map full of wandering NPCs.
fn game(model: &Path) -> Vec<u8> {
    // Words of the game's records.
    const NEW_GAME: usize = 41;
    const WANDERS: [(usize, i16); 2] = [(2, 1), (3, 4)];
    const NPC_BOX: usize = 4;
    const IF_AFTER: usize = 11;
    const AFTER: usize = 12;

    let replay = Harness::builtin().replay(&Recording::new().content(model)).unwrap();
    let counts = replay.catalog().unwrap().counts();
    let count = |key| 10 * counts.iter().find(|(name, _)| name == key).unwrap().1 as usize;
    let scripts = count("scripts");
    let mut game = Game::default();
    let add_script = |n: usize| {
        let (global, tag) = (n % 1000, 2 + n % 900);
        let branch =
            format!("(if (checktag {tag}) (then (+= g{global} 1)) (else (settag {tag} 1)))");
        game.script(
            &format!("s{n}"),
            &branch.repeat(count("builtin_call_sites").div_ceil(2 * scripts)),
        )
    };
    let triggers: Vec<_> = (0..scripts).map(add_script).collect();
    for trigger in triggers.iter().cycle().take(count("text_boxes")) {
        game.text_box("Hello.", &[(IF_AFTER, ALWAYS), (AFTER, -trigger)]);
    }
    for n in 0..WIDTH * HEIGHT / 2 {
        game.npc(0, (2 * n % WIDTH, 2 * n / WIDTH), &[WANDERS[0], WANDERS[1], (NPC_BOX, n + 1)]);
    }
    let calls: String = (0..scripts).map(|n| format!("(s{n}) (wait 1) ")).collect();
    game.hook(NEW_GAME, "opening", &calls);
    builder::pack(&game.lumps())
}

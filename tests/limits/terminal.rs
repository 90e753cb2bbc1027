//! Control characters in users' text never reach the terminal, from any command.

use rstest::rstest;

use crate::builder::{Game, pack};
use crate::project::{MAP, Project};

/// Clears the screen in two ways, rings the bell, and rubs itself out.
const WILD: &str = "Q\x1bc\u{9b}2J\x07\x08\x7fQ";

/// Two versions of some content, in which a wildly named trigger fires.
fn versions(extension: &str) -> [Vec<u8>; 2] {
    match extension {
        "map" => {
            let map = MAP.replace("1,14,0,0", "1,13,0,1").replace("=1,11,0,2,", "=1,57,0,0,");
            let mut map = map.replace("=1,11,0,1,", "=1,56,0,0,");
            for name in ["Lose", "Reinforce", "Never", "Scouted", "T02"] {
                map = map.replace(name, &format!("{name}{WILD}"));
            }
            [map.clone(), map.replace("T01=1,13,0,1", "T01=1,13,0,2")].map(String::into_bytes)
        }
        "txt" => [1, 2].map(|value| {
            format!(
                "variables global\nlocal number n 0\nend\n\
                 ; Lose{WILD}\ntrigger general\naction set n set_to {value}\n\
                 action hud_post_message everyone none \"{WILD}\"\nend\n\
                 ; Other{WILD}\ntrigger general\naction set n add 3\nend\n\
                 ; Never{WILD}\ntrigger general\ncondition if 1 equal_to 2\naction end_round\nend\n"
            )
            .into_bytes()
        }),
        _ => [1, 2].map(|ticks| {
            let mut game = Game::default();
            let (tag, text) = (game.tag(WILD), game.text_box(WILD, &[]));
            let script = format!("(wait {ticks}) (settag {tag} 1) (showtextbox {text})");
            game.hook(41, &format!("lose{WILD}"), &script);
            game.hook(42, &format!("never{WILD}"), "");
            pack(&game.lumps())
        }),
    }
}

#[rstest]
fn no_command_prints_a_control_character(#[values("map", "txt", "rpg")] extension: &str) {
    let project = Project::new();
    std::fs::remove_file(project.path("recordings/timer.play")).unwrap();
    let (content, old) = (format!("new{WILD}.{extension}"), format!("old{WILD}.{extension}"));
    let recording = format!("recordings/{WILD}.play");
    let [before, after] = versions(extension);
    project.write(&old, &before);
    project.write(&content, &before);
    let inputs = format!("1 save({WILD:?}) # {WILD}\n2 load({WILD:?})");
    project.write(
        &recording,
        format!("tickproof recording 1\ncontent: ../{content}\nticks: 40\n{inputs}"),
    );

    let mut leaks = Vec::new();
    let mut run = |command: &str, forms: &[&str]| {
        let command =
            command.replace("NEW", &content).replace("OLD", &old).replace("PLAY", &recording);
        for form in forms {
            let ran = project.run(&format!("--color always {command} {form}"));
            assert!(ran.code < 2 || command.contains("missing"), "{command:?}: {}", ran.shown());
            let printed = (ran.out + &ran.err).replace("\x1b[", "");
            let leak = printed.split('\n').find(|line| line.contains(char::is_control));
            leaks.extend(leak.map(|line| format!("{command:?} {form}: {line:?}")));
        }
    };
    let both = ["", "--json"];
    run("bless", &[""]);
    project.write(&content, after);
    run("verify", &["--all", "--json"]);
    run("diff OLD NEW PLAY", &["--all", "--json", "--markdown"]);
    run(
        "shrink PLAY --old OLD --new NEW",
        &["-o OLD.play".replace("OLD", &old).as_str(), "-o b.play --json"],
    );
    run("replay PLAY", &["", "--json", "--state 5", "--state 5 --json"]);
    run("inspect NEW", &["", "--json", "--source"]);
    for command in ["lint NEW", "coverage", "races PLAY", "check", "check NEW --ticks 40"] {
        run(command, &["--all", "--json"]);
    }
    // An OHRRPGCE game holds Latin-1.
    let wild =
        if extension == "rpg" { WILD.bytes().map(char::from).collect() } else { WILD.to_owned() };
    for label in ["lose", "never", "missing"] {
        run(&format!("why PLAY {label}{wild}"), &both);
    }
    run("bless", &[""]);
    run("convert PLAY NEW.rec", &[""]);
    run("init NEW --budget 0.02 --ticks 40", &["--dry-run --json", "--all"]);
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

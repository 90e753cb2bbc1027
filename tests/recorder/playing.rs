//! Moving through time, and giving inputs.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::project::{DOWN, END, FILE, HOME, LEFT, Project, RIGHT};
use crate::terminal::{Terminal, squeezed};

crate::trials![
    inputs_are_recorded_on_their_ticks_and_traced_live,
    running_keeps_the_games_pace,
    next_and_previous_stop_on_events,
    what_repeats_on_every_tick_is_not_a_next_event,
    a_filter_narrows_the_screen_and_the_search,
    an_input_in_the_past_takes_another_branch_and_can_be_undone,
    cutting_ends_the_recording,
    seeking_in_an_hour_finds_the_same_state_with_and_without_snapshots,
    the_prompt_completes_inputs_fields_choices_and_names,
    a_refused_input_is_explained_and_costs_nothing,
    the_games_own_keys_play_it,
    an_ohrrpgce_game_is_played_on_its_map,
    a_recording_is_continued_with_its_comments,
    a_label_cannot_drive_the_terminal,
    no_terminal_is_too_small,
];

fn inputs_are_recorded_on_their_ticks_and_traced_live() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send(&RIGHT.repeat(3)).stops_on(3);
    terminal.send("iwalk(right); wind(ticks: 10)\r").stops_on(4);
    terminal.see("3 set place = 1").see("timer 9").see("#.@...#");
    terminal.send("..").see("timer 7").quit();
    assert_eq!(project.played(FILE), ["ticks: 6", "3 walk(right)", "3 wind(ticks: 10)"]);
}

fn running_keeps_the_games_pace() {
    let project = Project::new();
    let mut terminal = project.record();
    let started = Instant::now();
    terminal.send("iwind(ticks: 30)\r ").see("RUNNING").see("30 fire Alarm");
    assert!(started.elapsed() >= Duration::from_millis(500), "30 ticks are half a second");
    terminal.send(" ").see("PAUSED");
}

fn next_and_previous_stop_on_events() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send("iwind(ticks: 5000)\rn").stops_on(5001).see("5000 fire Alarm");
    terminal.send("n").see("nothing new happens").stops_on(5001);
    terminal.send("p").stops_on(1).send("p").see("no earlier event").stops_on(1).quit();
    assert_eq!(project.played(FILE)[0], "ticks: 5001", "a search in vain adds no ticks");
}

fn what_repeats_on_every_tick_is_not_a_next_event() {
    let project = Project::new();
    let mut terminal = project.open(&["-o", FILE, "--set", "hums=true"]);
    terminal.send("iwind(ticks: 100)\r.").stops_on(2);
    terminal.send("n").stops_on(101).see("the same for 98 more ticks");
}

fn a_filter_narrows_the_screen_and_the_search() {
    let project = Project::new();
    // So many events lie between the two ends that the trace does not hold them all.
    let walks: String =
        (11..2000).map(|tick| format!("{tick} walk({})\n", ["left", "right"][tick % 2])).collect();
    project.write(FILE, &format!("tickproof recording 1\nticks: 2000\n0 wind(ticks: 10)\n{walks}"));
    let mut terminal = project.open(&[FILE]);
    terminal.stops_on(2000).send("/ALARM\rp").stops_on(11).see("10 fire Alarm");
    assert!(!squeezed(&terminal.text()).contains("input wind"));
    terminal.send(HOME).stops_on(0).send("n").stops_on(11);
}

fn an_input_in_the_past_takes_another_branch_and_can_be_undone() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send("iwalk(right)\rg100\r").stops_on(100).send("iwalk(right)\r").see("place 2");
    terminal.send("g50\r").stops_on(50).see("place 1");
    terminal
        .send("iwalk(left)\r")
        .see("replaces 1 later input")
        .send(END)
        .stops_on(101)
        .see("place 0");
    terminal.send("u").stops_on(50).send(END).stops_on(101).see("place 2");
    terminal.send("g-0:01\r").stops_on(41).send("iwind(ticks: 1)\r").stops_on(42).quit();
    assert_eq!(project.played(FILE), ["ticks: 101", "0 walk(right)", "41 wind(ticks: 1)"]);
}

fn cutting_ends_the_recording() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal
        .send("iwalk(right)\riwalk(right)\r]")
        .stops_on(602)
        .send("g1\r")
        .stops_on(1)
        .send("x")
        .quit();
    assert_eq!(project.played(FILE), ["ticks: 1", "0 walk(right)"]);
}

fn seeking_in_an_hour_finds_the_same_state_with_and_without_snapshots() {
    for snapshots in ["snapshots=true", "snapshots=false"] {
        let project = Project::new();
        project.write(FILE, "tickproof recording 1\nticks: 216000\n1024 wind(ticks: 900000)\n");
        let mut terminal = project.open(&[FILE, "--set", snapshots]);
        terminal.stops_on(216_000).see("1:00:00 / 1:00:00");
        for tick in [1025, 131_072, 131_071, 215_999, 5000] {
            terminal.send(&format!("g{tick}\r")).stops_on(tick);
            terminal.see(&format!("clock {tick} ")).see(&format!("timer {} ", 901_024 - tick));
        }
    }
}

fn the_prompt_completes_inputs_fields_choices_and_names() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send("i").see("walk left | right").see("wind ticks").see("save \"text\"");
    terminal.send("gr\t\t").see("greet(guest:").see("\"Aunt Maud\"");
    terminal.send("zo\t\r").see("effect bow");
    terminal
        .send(&format!("iwa\t{DOWN}{DOWN}\r"))
        .see("tick 1: walk(right")
        .send("\r")
        .stops_on(2)
        .quit();
    assert_eq!(project.played(FILE), ["ticks: 2", "0 greet(guest: \"Zoë\")", "1 walk(right)"]);
}

fn a_refused_input_is_explained_and_costs_nothing() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send(".iwalk(right)\r").stops_on(2).send(HOME).stops_on(0);
    terminal.send("iwlak(left)\r").see("did you mean `walk`?");
    // Ctrl-U clears the line.
    terminal.send("\x15walk(right); greet(guest: \"Bob\")\r").see("nobody is called Bob");
    terminal.stops_on(0).see("place 0").send("\x15\r").quit();
    assert_eq!(project.played(FILE), ["ticks: 2", "1 walk(right)"]);
}

fn the_games_own_keys_play_it() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send("\t").see("PLAYING");
    for picture in ["#.@...#", "#..@..#", "#...@.#", "> Leave"] {
        terminal.send(RIGHT).see(picture);
    }
    // While playing, `q` belongs to the game.
    terminal.send("q").send(LEFT).see("#...@.#").send("\t").see("PAUSED").quit();
    let played = project.played(FILE);
    let inputs: Vec<_> = played[1..].iter().map(|line| line.split_once(' ').unwrap().1).collect();
    assert_eq!(inputs, ["walk(right)", "walk(right)", "walk(right)", "walk(right)", "walk(left)"]);
}

fn an_ohrrpgce_game_is_played_on_its_map() {
    let project = Project::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/recordings/village/village.rpg");
    command.args(["record", game, "-o"]).arg(project.path(FILE));
    let mut terminal = Terminal::start(command, 100, 36);
    terminal.see("PAUSED").send("\t").see("The bell in the cave has gone quiet.");
    terminal.see(". . @v. . . T D");
    let tick = |screen: &str| -> u64 {
        let rest = screen.lines().next().and_then(|status| status.rsplit_once(" tick "));
        rest.and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap_or(0)
    };
    let steps = [
        ("\r", "end opening"),
        ("\r", "> Pay"),
        (DOWN, "> Leave"),
        (DOWN, "> Pay"),
        ("\r", "money 15"),
        ("\x1b", "> Hint"),
    ];
    for (key, shown) in steps {
        // A text box takes no key until its lines have appeared.
        let ready = tick(&terminal.text()) + 8;
        terminal.wait_until("the text", |screen| tick(screen) >= ready).send(key).see(shown);
    }
    terminal.send("\t").see("PAUSED").quit();
    assert!(project.played(FILE).last().unwrap().ends_with("key(\"esc\")"));
}

fn a_recording_is_continued_with_its_comments() {
    let project = Project::new();
    let text =
        "tickproof recording 1\nticks: 20\nexpect: t1 never fires\n\n# sets out\n5 walk(right)\n";
    project.write(FILE, text);
    project.open(&[FILE, "-o", "b.play"]).stops_on(20).send("iwalk(left)\r").quit();
    assert_eq!(project.read(FILE), text);
    assert_eq!(project.played("b.play"), ["ticks: 21", "5 walk(right)", "20 walk(left)"]);

    project.open(&[FILE]).stops_on(20).see("place 1").send("iwalk(right)\r").quit();
    assert!(project.run(&["record", FILE], "20 walk(left)\n30 walk(left)\n").status.success());
    let inputs = ["5 walk(right)", "20 walk(right)", "20 walk(left)", "30 walk(left)"];
    assert_eq!(project.played(FILE), [&["ticks: 31"], &inputs[..]].concat());
    assert!(project.read(FILE).contains("expect: t1 never fires\n\n# sets out\n5 "));

    assert_eq!(project.run(&["record", FILE, "--ticks", "9"], "").status.code(), Some(2));
    assert_eq!(project.played(FILE).len(), 5);
}

fn a_label_cannot_drive_the_terminal() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send("iwind(ticks: 0)\r").see("Alarm\\u{1b}]0;owned");
    assert!(!terminal.output.windows(3).any(|bytes| bytes == b"\x1b]0"));
}

fn no_terminal_is_too_small() {
    let project = Project::new();
    let mut terminal = project.record();
    terminal.send(&"iwalk(right)\r".repeat(4)).stops_on(4);
    for overlay in ["?", " i"] {
        terminal.send(overlay);
        for (columns, rows) in [(2, 2), (7, 3), (12, 6), (3, 40), (200, 4), (25, 9), (100, 30)] {
            terminal.resize(columns, rows).wait_for_a_picture();
        }
    }
    terminal.send("\r").quit();
}

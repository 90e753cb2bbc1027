//! A seeded match of random play, for tests and the benchmark.

use tickproof::{Harness, Recording};

/// Adds `count` inputs, spread evenly over the recording's ticks.
pub fn random_match(
    harness: &Harness,
    base: Recording,
    players: u64,
    ticks: u64,
    count: u64,
    seed: u64,
) -> Recording {
    let mut recording = base.set("players", players).ticks(ticks).seed(seed);
    let mut replay = harness.replay(&recording).unwrap();
    replay.events_until(ticks.min(3)).unwrap();
    let mut objects: Vec<String> = (replay.state().iter())
        .filter_map(|(name, _)| name.strip_prefix("object[")?.strip_suffix("].team"))
        .filter(|name| !name.starts_with("body"))
        .map(str::to_owned)
        .collect();
    let items: Vec<_> =
        ["flag", "ball", "bomb", "unsc_data_core", "cov_power_module"].map(String::from).into();
    objects.extend(items.clone());

    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut below = move |bound: u64| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 20) % bound
    };
    for index in 0..count {
        let (player, other) = (below(players), below(players));
        let object = &objects[below(objects.len() as u64) as usize];
        let item = &items[below(items.len() as u64) as usize];
        let cause = ["melee", "assassination", "splatter", "sticky"][below(4) as usize];
        let input = match below(100) {
            0..12 => format!("kill(victim: {player}, killer: {other})"),
            12..16 => format!("kill(victim: {player}, killer: {other}, headshot: true)"),
            16..20 => format!("kill(victim: {player}, killer: {other}, cause: {cause})"),
            20..22 => format!("die(player: {player})"),
            22..52 => format!("enter(player: {player}, area: {object:?})"),
            52..70 => format!("leave(player: {player})"),
            70..88 => format!("pick_up(player: {player}, object: {item:?})"),
            88..94 => format!("drop(player: {player})"),
            94..96 => format!("destroy(object: {object:?})"),
            96..98 => format!("species(player: {player}, species: elite)"),
            98 => format!("out_of_bounds(object: {item:?})"),
            _ => "host_migration".to_owned(),
        };
        recording = recording.input_text((index + 1) * (ticks - 1) / count, &input);
    }
    recording
}

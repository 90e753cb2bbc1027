//! Letting tags sleep must change nothing, on any mission and any inputs.

use std::fmt::Write;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::super::input::{Input, Name, Objects, Place, Product};
use super::super::load::{Sources, load};
use super::{Game, Settings};
use crate::{Files, Trace};

const TRIGGERS: usize = 8;

/// Persistence, whether it is disabled, linked to the next, and placed; its events and actions.
type Row = (u8, [bool; 3], Vec<&'static str>, Vec<String>);

fn row() -> impl Strategy<Value = Row> {
    let events = select(vec![
        "8,0,0",
        "13,0,0",
        "13,0,1",
        "13,0,2",
        "51,0,2",
        "47,0,3",
        "14,0,0",
        "36,0,0",
        "36,0,1",
        "37,0,0",
        "37,0,1",
        "11,0,1",
        "16,0,1",
        "12,0,5",
        "19,0,1",
        "19,0,2",
        "32,0,1",
        "50,0,0",
        "23,1,Team",
        "48,0,0",
        "6,0,0",
        "1,0,0",
        "25,0,0",
        "45,0,90",
    ]);
    let aimed = (select(vec!["53,2", "53,2", "54,2", "12,2", "22,2", "70,3"]), 0..TRIGGERS);
    let aimed = aimed.prop_map(|(action, target)| format!("{action},Id{target}"));
    let plain = select(vec![
        "56,0,0", "56,0,1", "57,0,0", "57,0,1", "27,0,1", "26,0,1", "24,0,0", "7,1,Team", "32,0,0",
        "14,0,0", "73,0,50",
    ]);
    let actions = prop::collection::vec(prop_oneof![aimed, plain.prop_map(String::from)], 0..3);
    let flags = (prop::bool::weighted(0.25), prop::bool::weighted(0.2), any::<bool>());
    (
        select(vec![0, 0, 1, 2, 2]),
        flags.prop_map(Into::into),
        prop::collection::vec(events, 1..3),
        actions,
    )
}

fn map(rows: &[Row]) -> String {
    let mut map =
        "[Basic]\nPlayer=GDI\nNewINIFormat=4\n[Houses]\n0=GDI\n1=Nod\n[TeamTypes]\n0=Team\n\
        [Team]\nHouse=Nod\nTag=Id0\nTaskForce=Force\nScript=Script\n[Force]\n0=1,E1\n\
        [Script]\n0=39,1\n1=5,1\n2=37,0\n"
            .to_owned();
    for (id, (persistence, [disabled, linked, placed], events, actions)) in rows.iter().enumerate()
    {
        let link = if *linked { format!("Id{}", id + 1) } else { "<none>".into() };
        let (disabled, owner) = (u8::from(*disabled), ["GDI", "Nod"][id % 2]);
        let actions: Vec<_> = actions.iter().map(|action| format!("{action},0,0,0,0,A")).collect();
        writeln!(map, "[Triggers]\nId{id}={owner},{link},x,{disabled}").unwrap();
        writeln!(map, "[Events]\nId{id}={},{}", events.len(), events.join(",")).unwrap();
        writeln!(map, "[Actions]\nId{id}={},{}", actions.len(), actions.join(",")).unwrap();
        writeln!(map, "[Tags]\nId{id}={persistence},x,Id{id}").unwrap();
        if *placed {
            writeln!(map, "[Structures]\n{id}=Nod,HUT,256,1,1,0,Id{id}").unwrap();
            writeln!(map, "[CellTags]\n{}=Id{id}", 1000 + id).unwrap();
        }
    }
    map
}

fn input() -> impl Strategy<Value = Input> {
    let nods = Objects { house: Some("Nod".into()), ..Objects::default() };
    let build = |n| Input::Build(Product { building: Some(Name::Number(n)), ..Product::default() });
    let enter = |x| Input::Enter(Place { cell: Some((x, 1)), ..Place::default() });
    select(vec![
        Input::SetLocal(Name::Number(0)),
        Input::ClearLocal(Name::Number(1)),
        Input::TimerSet { seconds: 1 },
        Input::Credits { house: None, amount: 9 },
        Input::Crate,
        Input::Damage(Objects { all: true, ..nods.clone() }),
        Input::Destroy(nods),
        build(1),
        build(2),
        enter(1),
        enter(4),
    ])
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sleeping_changes_nothing(
        rows in prop::collection::vec(row(), TRIGGERS),
        inputs in prop::collection::vec((0..80i64, input()), 0..12),
        is_original: bool,
    ) {
        let files = Files::memory([("a.map", map(&rows))]);
        let sources = Sources { map: Path::new("a.map"), rules: None, ai: Vec::new(), lobby: None };
        let program = load(&files, &sources).unwrap();
        let settings = |never_sleeps| Settings { is_original, never_sleeps, ..Settings::default() };
        let mut games = [false, true].map(|never_sleeps| Game::new(&program, settings(never_sleeps)));
        for frame in 0..100 {
            let [sleepy, wakeful] = games.each_mut().map(|game| {
                let mut trace = Trace::default();
                for (_, input) in inputs.iter().filter(|(due, _)| *due == frame) {
                    game.turn(&program, &mut trace).apply(input).ok()?;
                }
                game.turn(&program, &mut trace).frame().ok()?;
                let triggers = game.triggers.iter().map(|t| (t.is_armed(), t.due, t.is_marked(0), t.is_marked(1)));
                Some((game.firings.clone(), game.variables, triggers.collect::<Vec<_>>()))
            });
            prop_assert_eq!(&sleepy, &wakeful, "on frame {}", frame);
            if sleepy.is_none() {
                break;
            }
        }
    }
}

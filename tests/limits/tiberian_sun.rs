use crate::{lines, replay};

const HEAD: &str = "[Basic]\nPlayer=GDI\n[Houses]\n0=GDI\n";

/// Triggers that each force the next so many times. The first fires at once.
fn forcing(count: usize, times: usize) -> String {
    let triggers = lines(count + 1, |n| format!("T{n:03}=GDI,<none>,N{n},0,1,1,1,0"));
    let tags = lines(count + 1, |n| format!("G{n:03}=2,N{n},T{n:03}"));
    let events = lines(count + 1, |n| format!("T{n:03}=1,{},0,9", if n == 0 { 8 } else { 36 }));
    let force = |n: usize| format!(",22,2,T{:03},0,0,0,0,A", n + 1).repeat(times);
    let actions = lines(count, |n| format!("T{n:03}={times}{}", force(n)));
    format!("{HEAD}[Triggers]\n{triggers}[Tags]\n{tags}[Events]\n{events}[Actions]\n{actions}")
}

#[test]
fn triggers_force_one_another_up_to_the_limit_of_depth() {
    replay("a.map", forcing(99, 1), 1).has(0, &["fire T099"]);
    replay("a.map", forcing(100, 1), 1).refuses("100 triggers deep");
}

#[test]
fn firings_that_double_stop_at_the_limit() {
    replay("a.map", forcing(60, 2), 1).refuses("100000 firings in one frame");
}

#[test]
fn a_huge_count_of_events_is_not_believed() {
    let map = forcing(1, 1).replace("T000=1,8", "T000=2147483647,8");
    replay("a.map", map, 1).refuses("promises 2147483647 events");
}

#[test]
fn many_tags_cannot_multiply_a_long_row_without_limit() {
    for (section, item) in [("Events", ",14,0,0"), ("Actions", ",56,0,1,0,0,0,0,A")] {
        let tags = lines(20_000, |n| format!("G{n}=2,N,T000"));
        let map = format!(
            "{HEAD}[Triggers]\nT000=GDI,<none>,N,0,1,1,1,0\n[Tags]\n{tags}[Events]\nT000=1,8,0,0\n\
             [{section}]\nT000=20000{}",
            item.repeat(20_000)
        );
        replay("a.map", map, 1).refuses("more than 2000000");
    }
}

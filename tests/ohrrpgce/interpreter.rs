//! HamsterSpeak's evaluation rules.

use proptest::prelude::*;
use rstest::rstest;

use crate::builder::Game;
use crate::*;

fn run(source: &str) -> Game {
    let mut game = Game::default();
    game.script("double", "(return (* l0 2)) (+= g2 1)");
    game.script(
        "factorial",
        "(if (< l0 2) (then (exitreturning 1)) (else)) (return (* l0 (factorial (- l0 1))))",
    );
    game.script("slow", "(wait 2) (return l0)");
    game.script("bottomless", "(+= g1 1) (bottomless)");
    game.hook(general::NEW_GAME, "main", source);
    game
}

/// The value that a script leaves in global 1.
fn result(source: &str) -> i32 {
    final_state(&run(source), 9, &[], &["global[1]"])[0].parse().unwrap()
}

#[rstest]
#[case::division_truncates("(:= g1 (+ (* 10 (/ -9 5)) (mod -9 5)))", -14)]
#[case::arithmetic_wraps("(:= g1 (+ 2147483647 1))", i32::MIN)]
#[case::the_one_division_that_overflows("(:= g1 (/ -2147483648 -1))", i32::MIN)]
#[case::roots_round("(:= g1 (sqrt 7))", 3)]
#[case::the_left_operand_is_read_first("(:= l0 1) (:= g1 (+ l0 (:= l0 10)))", 11)]
#[case::an_increment_reads_after_its_amount("(:= l0 1) (+= l0 (:= l0 10)) (:= g1 l0)", 20)]
#[case::logic_short_circuits("(&& 0 (+= g1 1)) (|| 1 (+= g1 10)) (&& 5 (+= g1 100))", 100)]
#[case::logic_can_be_assigned_to_its_operand("(:= l0 5) (:= l0 (&& 1 l0)) (:= g1 l0)", 1)]
#[case::return_does_not_leave("(:= g1 (+ (double 4) g2))", 9)]
#[case::recursion("(:= g1 (factorial 10))", 3_628_800)]
#[case::a_missing_argument_is_zero("(double 7) (:= g1 (+ 1 (double)))", 1)]
#[case::a_for_loop_includes_its_end("(for l0 1 10 3 (do (+= g1 l0)))", 22)]
#[case::a_for_loop_reads_its_end_once("(:= l1 3) (for l0 1 l1 1 (do (:= l1 100) (+= g1 1)))", 3)]
#[case::a_for_loop_rereads_a_global_counter("(for g2 10 1 -1 (do (-= g2 4) (+= g1 1)))", 2)]
#[case::break_leaves_two_blocks("(while 1 (do (while 1 (do (+= g1 1) (break 2))) (+= g1 10)))", 1)]
#[case::continue_restarts_a_bare_block(
    "(do (+= g1 1) (if (< g1 4) (then (continue 1)) (else)))",
    4
)]
#[case::a_break_past_the_root_ends_the_script("(:= g1 1) (:= l0 9) (break l0) (:= g1 2)", 1)]
#[case::continue_in_a_switch_goes_to_the_next_body(
    "(switch 2 1 (do (+= g1 1)) 2 (do (+= g1 10) (continue 1)) 3 (do (+= g1 100)) (do (+= g1 1000)))",
    110
)]
#[case::a_wait_can_be_in_the_middle_of_an_expression("(:= g1 (- (slow 50) (slow 8)))", 42)]
#[case::a_script_can_be_called_by_id("(:= g1 (runscriptbyid @factorial 4))", 24)]
#[case::the_stack_holds_128_scripts("(bottomless)", 127)]
fn evaluates(#[case] source: &str, #[case] expected: i32) {
    assert_eq!(result(source), expected);
}

#[test]
fn division_by_zero_is_reported_and_the_script_goes_on() {
    let events = run("(/ 1 0) (:= g1 5)").play(1, &[]);
    assert_eq!(of_kind(Kind::Effect, &events), ["0 script_error"]);
    assert_eq!(changes("global[1]", &events), ["0 5"]);
}

#[test]
fn trace_is_an_effect_with_its_text() {
    let events = run(r#"(trace "hello there")"#).play(1, &[]);
    let trace =
        events.iter().find(|event| event.kind == Kind::Effect && event.subject == "trace").unwrap();
    assert_eq!(trace.value("text").unwrap().as_text(), Some("hello there"));
}

#[test]
fn a_script_that_never_waits_is_an_error_and_not_a_hang() {
    let error =
        run(r#""ab" (while 1 (do (concatenatestrings 0 0)))"#).try_play(1, &[]).unwrap_err();
    assert!(error.message().starts_with("script `main` took"), "{error}");
}

/// An expression over locals 0 to 2 with assignments inside it, and a plain evaluator for it.
#[derive(Clone, Debug)]
enum Expression {
    Number(i32),
    Local(usize),
    Assign(usize, &'static str, Box<Self>),
    Binary(&'static str, Box<Self>, Box<Self>),
}

impl Expression {
    fn source(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Local(local) => format!("l{local}"),
            Self::Assign(local, operator, value) => {
                format!("({operator} l{local} {})", value.source())
            }
            Self::Binary(operator, left, right) => {
                format!("({operator} {} {})", left.source(), right.source())
            }
        }
    }

    fn evaluate(&self, locals: &mut [i32; 3]) -> i32 {
        match self {
            Self::Number(number) => *number,
            Self::Local(local) => locals[*local],
            Self::Assign(local, operator, value) => {
                let value = value.evaluate(locals);
                locals[*local] =
                    if *operator == ":=" { value } else { locals[*local].wrapping_sub(value) };
                locals[*local]
            }
            Self::Binary("&&", left, right) => {
                (left.evaluate(locals) != 0 && right.evaluate(locals) != 0).into()
            }
            Self::Binary("||", left, right) => {
                (left.evaluate(locals) != 0 || right.evaluate(locals) != 0).into()
            }
            Self::Binary(operator, left, right) => {
                match (*operator, left.evaluate(locals), right.evaluate(locals)) {
                    ("+", left, right) => left.wrapping_add(right),
                    ("-", left, right) => left.wrapping_sub(right),
                    ("*", left, right) => left.wrapping_mul(right),
                    ("<", left, right) => (left < right).into(),
                    (">=", left, right) => (left >= right).into(),
                    (_, left, _) => left.wrapping_mul(2),
                }
            }
        }
    }
}

fn expression() -> impl Strategy<Value = Expression> {
    let leaf =
        prop_oneof![(-2..3).prop_map(Expression::Number), (0..3_usize).prop_map(Expression::Local)];
    leaf.prop_recursive(5, 40, 2, |inner| {
        let (assignment, operator) = (
            prop::sample::select(&[":=", "-="][..]),
            prop::sample::select(&["+", "-", "*", "<", ">=", "&&", "||", "double"][..]),
        );
        prop_oneof![
            (0..3_usize, assignment, inner.clone()).prop_map(|(local, operator, value)| {
                Expression::Assign(local, operator, value.into())
            }),
            (operator, inner.clone(), inner).prop_map(
                |(operator, left, right)| Expression::Binary(operator, left.into(), right.into())
            ),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn compiled_code_agrees_with_a_plain_evaluator(expression in expression()) {
        let mut locals = [3, 5, 0];
        let expected = [expression.evaluate(&mut locals), locals[0], locals[1], locals[2]].map(|value| value.to_string());
        let source = format!("(:= l0 3) (:= l1 5) (:= g3 {}) (:= g4 l0) (:= g5 l1) (:= g6 l2)", expression.source());
        prop_assert_eq!(final_state(&run(&source), 1, &[], &["global[3]", "global[4]", "global[5]", "global[6]"]), expected);
    }
}

/// Arguments that a careless script might pass. The locals hold handles: a slice, a menu, a menu item, and another slice.
const AWKWARD: [&str; 16] = [
    "0",
    "0",
    "0",
    "1",
    "1",
    "2",
    "3",
    "-1",
    "-2",
    "255",
    "2147483647",
    "-2147483648",
    "l0",
    "l1",
    "l2",
    "l3",
];

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn no_arguments_make_a_command_panic(
        calls in prop::collection::vec((5..820_u16, prop::collection::vec(prop::sample::select(&AWKWARD[..]), 0..8)), 300)
    ) {
        // These would end the script, or keep it waiting.
        let stops = [9, 42, 59, 73, 174, 244, 438, 508, 575, 620];
        let calls = calls.iter().filter(|(id, _)| !stops.contains(id)).enumerate();
        let calls = calls.map(|(index, (id, arguments))| format!("(#{id} {}) (wait {})", arguments.join(" "), u8::from(index % 20 == 0)));
        let handles = "(:= l0 (#364 9 9)) (:= l1 (#279)) (:= l2 (#283 l1)) (:= l3 (#520 0))";
        let mut game = crate::demo::village();
        game.hook(general::NEW_GAME, "careless", &format!("{handles} {}", String::from_iter(calls)));
        let mut replay = game.replay(crate::builder::recording(40, &[(9, RIGHT), (20, ENTER)])).unwrap();
        if let Err(error) = replay.events() {
            prop_assert!(!error.is_panic(), "{error}");
        }
        prop_assert!(!replay.state().is_empty());
    }
}

use proptest::prelude::*;
use rstest::rstest;

use super::*;
use crate::event::codec::{self, Frame};
use crate::{Kind, Value, seeded};

type Ticks = Vec<(u64, Vec<u8>)>;

fn event(phase: &str, kind: Kind, subject: &str, values: &[(&str, Value<'_>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::write_head(&mut bytes, phase, kind, subject);
    values.iter().for_each(|(name, value)| codec::write_value(&mut bytes, name, value));
    bytes
}

fn write(ticks: u64, frames: &Ticks) -> (String, Digest) {
    let mut text = Vec::new();
    let header = Header { engine: "toy".into(), revision: 1, ticks };
    let mut writer = Writer::new(&header, |block| {
        text.extend_from_slice(block);
        Ok(())
    });
    frames.iter().for_each(|(tick, bytes)| writer.frame(Frame { tick: *tick, bytes }).unwrap());
    let digest = writer.finish().unwrap();
    (String::from_utf8(text).unwrap(), digest)
}

fn on_disk<T>(bytes: impl AsRef<[u8]>, read: impl FnOnce(&Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

fn seal(bytes: impl AsRef<[u8]>) -> Option<Digest> {
    on_disk(bytes, sealed_digest).unwrap()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Ticks> {
    on_disk(bytes, |path| {
        let (mut reader, mut frames) = (frames(path)?, Vec::new());
        while reader.advance()? {
            frames.push((reader.frame().tick, reader.frame().bytes.to_vec()));
        }
        Ok(frames)
    })
}

fn sample(count: u64) -> Ticks {
    (0..count).map(|n| (n * 2, event("main", Kind::Set, "x", &[("value", n.into())]))).collect()
}

#[test]
fn the_bytes_of_an_event_are_as_documented() {
    let values = [("i", (-3).into()), ("b", true.into()), ("f", 1.0.into()), ("t", "hé".into())];
    let expected = [
        &b"\x05\x01p\x02go"[..],
        b"\x10\x01i\x05",
        b"\x11\x01b\x01",
        b"\x12\x01f\0\0\0\0\0\0\xf0\x3f",
        b"\x13\x01t\x03h\xc3\xa9",
    ];
    assert_eq!(event("p", Kind::Effect, "go", &values), expected.concat());
}

#[test]
fn integers_of_every_width_and_all_nans_hash_alike() {
    let bytes = |value: Value<'_>| event("p", Kind::Set, "x", &[("value", value)]);
    assert_eq!(bytes(7_u8.into()), bytes(7_usize.into()));
    assert_eq!(bytes(f64::NAN.into()), bytes((-f32::NAN).into()));
    assert_ne!(bytes(u64::MAX.into()), bytes((-1).into()));
}

#[test]
fn the_text_and_its_hashes_are_as_documented() {
    let fire = event("p", Kind::Fire, "go", &[]);
    let (text, _) = write(300, &[5, 15, 25, 200].map(|tick| (tick, fire.clone())).to_vec());
    let hex = |bytes: &[u8], length| blake3::hash(bytes).to_hex()[..length].to_owned();
    let hash = hex(&fire, 16);
    let stream = [
        &b"\xac\x02\x05\x06"[..],
        &fire,
        b"\x0f\x06",
        &fire,
        b"\x19\x06",
        &fire,
        b"\xc8\x01\x06",
        &fire,
    ];
    let body = format!(
        "tickproof trace 1\nengine: toy\nrevision: 1\nticks: 300\n\n\
         tick 5 to 25 every 10 {hash}\n  p fire go\ntick 200 {hash}\n  p fire go\n\ndigest: {}\n",
        hex(&stream.concat(), 32)
    );
    assert_eq!(text, format!("{body}checksum: {}\n", hex(body.as_bytes(), 32)));
}

#[rstest]
#[case::as_written(|text: &str| text.into())]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into())]
#[case::bom(|text: &str| format!("\u{feff}{text}").into())]
#[case::no_last_line_end(|text: &str| text.trim_end().into())]
#[case::blank_lines_at_the_end(|text: &str| format!("{text}\n\n").into())]
#[case::utf_16(|text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
fn a_golden_survives_how_it_is_saved(
    #[case] save: fn(&str) -> Vec<u8>,
    #[values(3, 25_000)] count: u64,
) {
    let (text, digest) = write(50_000, &sample(count));
    assert_eq!(seal(save(&text)), Some(digest));
    assert_eq!(read(save(&text)).unwrap(), sample(count));
}

#[rstest]
#[case::this_format("trace 1", true)]
#[case::a_later_format("trace 2", false)]
fn a_seal_holds_only_in_a_known_format(
    #[case] version: &str,
    #[case] holds: bool,
    #[values(3, 20_000)] ticks: u64,
) {
    let text = write(100_000, &sample(ticks)).0.replace("trace 1", version);
    let body = &text[..text.rfind(CHECKSUM_KEY).unwrap()];
    let checksum = Digest::of(blake3::Hasher::new().update(body.as_bytes()));
    assert_eq!(seal(format!("{body}{CHECKSUM_KEY}{checksum}\n")).is_some(), holds);
}

#[test]
fn no_edit_or_cut_of_a_golden_keeps_its_seal() {
    let (text, _) = write(10, &sample(2));
    for place in 0..text.len() - 1 {
        let mut edited = text.clone().into_bytes();
        edited[place] ^= 1;
        assert_eq!(seal(edited), None, "edit at {place}");
        assert_eq!(seal(&text[..place]), None, "cut at {place}");
    }
    assert_eq!(seal(format!("{text}tick 9\n")), None);
    assert_eq!(seal(format!("{text}{text}")), None);
    assert_eq!(seal(write(20_000, &sample(5000)).0.replace("value=17\n", "value=18\n")), None);
}

#[rstest]
#[case("tick 2 ", "<<<<<<< ours\ntick 2 ", ":8: a merge conflict was left here")]
#[case("tick 2 ", "tick 0 ", ":8: this tick is out of order")]
#[case("tick 2 ", "tick 10 ", ":8: this tick is out of order")]
#[case("tick 2 ", "tick 2 to 4 every 0 ", ":8: expected a tick")]
#[case("set x value=1", "sit x value=1", ":9: expected an event")]
#[case("trace 1", "trace 2", ":1: this trace is of a later format")]
#[case("ticks: 10", "ticks: 99999999999", ":4: a run has at most")]
#[case("digest", " p fire a\n\0", ":12: expected a tick")]
fn a_bad_trace_is_refused_with_its_line(
    #[case] from: &str,
    #[case] to: &str,
    #[case] expected: &str,
) {
    let error = read(write(10, &sample(2)).0.replace(from, to)).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn any_event() -> impl Strategy<Value = Vec<u8>> {
    let awkward = vec![
        "", "true", "12", "-", "1e5", "inf", "NaN", "#", "a b", "a=b", "\"", "\\", "\r\n", "\u{9b}",
    ];
    let word = prop_oneof![prop::sample::select(awkward).prop_map(str::to_owned), ".{0,4}"].boxed();
    let value = prop_oneof![
        any::<i128>().prop_map(Value::from),
        any::<i16>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        any::<u64>().prop_map(|bits| f64::from_bits(bits).into()),
        prop::sample::select(vec![0.0, -0.0, 1.0, 1e300, f64::NEG_INFINITY, f64::NAN])
            .prop_map(Value::from),
        word.clone().prop_map(Value::from),
    ];
    let values = prop::collection::vec((word.clone(), value), 0..3);
    (word.clone(), prop::sample::select(Kind::ALL.to_vec()), word, values).prop_map(
        |(phase, kind, subject, values)| {
            let values: Vec<_> =
                values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
            event(&phase, kind, &subject, &values)
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_events_read_back_as_they_were_written(
        events in prop::collection::vec(any_event(), 3),
        ticks in prop::collection::btree_map(0..30_u64, 0..3_usize, 0..20),
    ) {
        let frames: Ticks = ticks.into_iter().map(|(tick, first)| (tick, events[first..].concat())).collect();
        let (text, digest) = write(30, &frames);
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
        prop_assert_eq!(seal(&text), Some(digest));
        prop_assert_eq!(read(&text).unwrap(), frames);
    }
}

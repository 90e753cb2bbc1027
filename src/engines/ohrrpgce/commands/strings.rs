//! Strings. Positions in them count from 1.

use super::{Arguments, Command, action, batched, done, query, test};
use crate::engines::ohrrpgce::game::bytes::{At, count, text};
use crate::engines::ohrrpgce::machine::Play;
use crate::engines::ohrrpgce::machine::strings::LENGTH_MAX;

pub(super) const COMMANDS: &[Command] = &[
    query(251, "setstringfromtable", |play, a| {
        set(play, a[0], constant(play, a[1])?.to_vec()).and(Some(a[0]))
    }),
    query(252, "appendstringfromtable", |play, a| {
        play.state.strings.append(a[0], constant(play, a[1])?).and(Some(a[0]))
    }),
    action(211, "clearstring", |play, a| set(play, a[0], Vec::new())),
    query(212, "appendascii", |play, a| play.state.strings.append(a[0], &[a[1].try_into().ok()?])),
    query(213, "appendnumber", |play, a| {
        let (number, width) = (a[1], (a[2].unsigned_abs() as usize).min(1000));
        let digits = match a.flag(3) {
            _ if a[2] < 0 => format!("{number:<width$}"),
            true => format!("{number:0width$}"),
            false => format!("{number:width$}"),
        };
        play.state.strings.append(a[0], digits.as_bytes())
    }),
    action(214, "copystring", |play, a| set(play, a[0], get(play, a[1])?.to_vec())),
    query(215, "concatenatestrings", |play, a| {
        let more = get(play, a[1])?.to_vec();
        play.state.strings.append(a[0], &more)
    }),
    query(216, "stringlength", |play, a| Some(peek(play, a[0])?.len() as i32)),
    query(219, "asciifromstring", |play, a| {
        Some(peek(play, a[0])?.at(a[1].wrapping_sub(1)).map_or(0, |&letter| letter.into()))
    }),
    action(217, "deletechar", |play, a| {
        play.state.strings.charge(peek(play, a[0])?.len().saturating_sub(count(a[1])) / 4);
        let text = &mut play.state.strings.get_mut(a[0])?.text;
        done((1..=text.len() as i32).contains(&a[1]).then(|| text.remove(a[1] as usize - 1)))
    }),
    action(218, "replacechar", |play, a| {
        done(
            *play.state.strings.get_mut(a[0])?.text.at_mut(a[1].wrapping_sub(1))? =
                a[2].try_into().ok()?,
        )
    }),
    test(229, "stringcompare", |play, a| Some(get(play, a[0])? == get(play, a[1])?)),
    test(790, "insensitivestringcompare", |play, a| {
        Some(get(play, a[0])?.eq_ignore_ascii_case(get(play, a[1])?))
    }),
    query(238, "searchstring", |play, a| {
        let (haystack, needle) = (peek(play, a[0])?, get(play, a[1])?);
        let start = count(a[2]).min(haystack.len()).max(1) - 1;
        let found = memchr::memmem::find(&haystack[start..], needle).filter(|_| !needle.is_empty());
        play.state.strings.charge(found.unwrap_or(haystack.len() - start));
        Some(found.map_or(0, |offset| (start + offset + 1) as i32))
    }),
    action(239, "trimstring", |play, a| {
        let whole = get(play, a[0])?;
        let length = usize::try_from(a[2]).unwrap_or(usize::MAX);
        let kept = if a[1] == -1 {
            whole.trim_ascii().to_vec()
        } else {
            whole.iter().copied().skip(count(a[1]).max(1) - 1).take(length).collect()
        };
        set(play, a[0], kept)
    }),
    query(690, "replacesubstring", replace),
    query(358, "numberfromstring", |play, a| {
        Some(text(get(play, a[0])?).trim_start().parse().unwrap_or(a[1]))
    }),
    query(565, "stringsprintf", |play, a| {
        set(play, a[0], sprintf(play, get(play, a[1])?, a.from(2))?).and(Some(a[0]))
    }),
    query(241, "expandstring", |play, a| {
        set(play, a[0], expand(play, get(play, a[0])?, a[1])).and(Some(a[0]))
    }),
    test(659, "_asserteq", |play, a| {
        if a[0] != a[1] {
            let values = format!(" [actual values were {} == {}]", a[0], a[1]);
            set(play, a[2], [constant(play, a[3])?, values.as_bytes()].concat())?;
        }
        Some(a[0] != a[1])
    }),
    batched(220, "positionstring", |play, a| {
        done(play.state.strings.get_mut(a[0])?.position = [a[1], a[2]])
    }),
    query(224, "stringx", |play, a| Some(play.state.strings.get(a[0])?.position[0])),
    query(225, "stringy", |play, a| Some(play.state.strings.get(a[0])?.position[1])),
    test(222, "getstringbit", |play, a| Some(play.state.strings.get(a[0])?.bits & bit(a)? != 0)),
    batched(221, "setstringbit", |play, a| {
        let (bits, bit) = (&mut play.state.strings.get_mut(a[0])?.bits, bit(a)?);
        done(*bits = if a.flag(2) { *bits | bit } else { *bits & !bit })
    }),
];

pub(super) fn get<'a>(play: &'a Play, id: i32) -> Option<&'a [u8]> {
    play.state.strings.text(id)
}

/// A text of which only a part is looked at.
fn peek<'a>(play: &'a Play, id: i32) -> Option<&'a [u8]> {
    Some(&play.state.strings.get(id)?.text)
}

fn set(play: &mut Play, id: i32, text: Vec<u8>) -> Option<()> {
    play.state.strings.set(id, text)
}

/// A constant of the running script.
pub(super) fn constant<'a>(play: &Play<'a>, offset: i32) -> Option<&'a [u8]> {
    play.game.scripts.get(play.state.schedule.stack.top()?).string(offset)
}

fn bit(a: &Arguments) -> Option<i32> {
    (0..16).contains(&a[1]).then(|| 1 << a[1])
}

/// Fills in codes from a save slot or, with slot 0, from the game in play.
pub(super) fn expand(play: &Play, text: &[u8], slot: i32) -> Vec<u8> {
    match slot {
        0 => play.state.expand(play.game, text),
        _ => play
            .state
            .saved_game(slot)
            .map_or_else(|| text.to_vec(), |saved| saved.expand(play.game, text)),
    }
}

/// The fourth argument limits the replacements unless it is negative, and the fifth ignores letter case.
fn replace(play: &mut Play, a: &Arguments) -> Option<i32> {
    let (original, replacement) = (get(play, a[0])?, get(play, a[2])?);
    let fold = |text: &[u8]| if a.flag(4) { text.to_ascii_lowercase() } else { text.to_vec() };
    let (haystack, needle) =
        (fold(original), Some(fold(get(play, a[1])?)).filter(|needle| !needle.is_empty())?);
    let (mut result, mut copied, mut replaced) = (Vec::new(), 0, 0);
    for start in memchr::memmem::find_iter(&haystack, &needle)
        .take(usize::try_from(a[3]).unwrap_or(usize::MAX))
    {
        result.extend(original[copied..start].iter().chain(replacement));
        (copied, replaced) = (start + needle.len(), replaced + 1);
        (result.len() <= LENGTH_MAX).then_some(())?;
    }
    result.extend(&original[copied..]);
    set(play, a[0], result).and(Some(replaced))
}

fn sprintf(play: &Play, format: &[u8], values: &[i32]) -> Option<Vec<u8>> {
    let (mut result, mut format, mut values) =
        (Vec::new(), format.iter().copied(), values.iter().copied());
    while let Some(letter) = format.next() {
        if letter != b'%' {
            result.push(letter);
            continue;
        }
        match format.next()? {
            b'%' => result.push(b'%'),
            b's' => result.extend(get(play, values.next()?)?),
            b'c' => result.push(values.next()?.try_into().ok()?),
            b'd' => result.extend(values.next()?.to_string().bytes()),
            b'x' => result.extend(format!("{:x}", values.next()?).bytes()),
            b'o' => result.extend(format!("{:o}", values.next()?).bytes()),
            b'b' => result.extend(format!("{:b}", values.next()?).bytes()),
            _ => _ = values.next()?,
        }
    }
    Some(result)
}

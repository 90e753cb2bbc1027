//! The `trigger` element, and the statements of its body.

use std::rc::Rc;

use super::Compiler;
use super::cursor::STATEMENTS;
use super::lexer::{Kind, Token};
use crate::engines::megalo::program::actions::{ACTIONS, TEMPORARY};
use crate::engines::megalo::program::conditions::CONDITIONS;
use crate::engines::megalo::program::version::{ACTIONS_MAX, CONDITIONS_MAX, TRIGGERS_MAX};
use crate::engines::megalo::program::words::{OPERATIONS, SET_TO};
use crate::engines::megalo::program::{
    Action, Arg, Base, Block, Condition, Context, Does, Each, Ref, Scope, Spec, Statement, Trigger,
    Type, Version, When,
};
use crate::{Error, Result};

/// Shipped gametypes nest four deep.
const DEPTH_MAX: usize = 64;

/// What surrounds the statement being read.
#[derive(Default)]
pub struct Nesting {
    /// The trigger's, inside one.
    pub when: Option<When>,
    pub contexts: Vec<Context>,
    pub temporaries: Vec<(Rc<str>, Base)>,
    /// By type, then by slot: the error to give if there turns out to be no room for that slot.
    pub needs: [Vec<Error>; 5],
    depth: usize,
    interval: Option<u32>,
}

impl Compiler<'_> {
    pub(super) fn trigger(&mut self, keyword: &Token) -> Result<()> {
        let kind = self.cursor.operand("a kind of trigger")?;
        let event = When::EVENTS.into_iter().find(|(name, _)| kind.is(name));
        let when = event.map_or(When::Tick, |(_, when)| when);
        let each = if event.is_some() { Some(Each::Once) } else { self.loop_target(&kind, true) };
        if when == When::DoubleMigration {
            self.check(self.available(&kind, Version::Release..=Version::Mcc));
        }
        self.count_trigger(keyword);
        self.nesting.when = Some(when);
        let name = self.trigger_name(&kind);
        let block = self.block(keyword, each);
        self.nesting.when = None;
        self.program.triggers.push(Trigger {
            subject: String::new(),
            name,
            comment: self.cursor.comment_on(keyword),
            when,
            interval: self.nesting.interval.take(),
            block,
            location: self.cursor.location(keyword),
        });
        Ok(())
    }

    fn trigger_name(&mut self, kind: &Token) -> Option<String> {
        let is_name = |next: &&Token| {
            next.line == kind.line
                && next.kind == Kind::Word
                && !next.is("or")
                && !next.is_any(&STATEMENTS)
        };
        let token = self.cursor.peek().filter(is_name)?.clone();
        self.cursor.advance();
        let same = |trigger: &&Trigger| trigger.name.as_deref() == Some(&token.text);
        if let Some(first) = self.program.triggers.iter().take(TRIGGERS_MAX).find(same) {
            let error = self
                .cursor
                .error(&token, format_args!("a trigger is already named `{}`", token.text));
            self.report(error.help(format_args!("the first is at {}", first.location)));
        }
        let message = "MegaloEdit does not accept a name on a trigger".into();
        self.oddity(
            "trigger-name",
            &token,
            message,
            "move the name into a comment above the trigger",
        );
        Some(token.text.to_string())
    }

    /// Reports a target that it does not know, so that the body can still be read.
    fn loop_target(&mut self, token: &Token, is_trigger: bool) -> Option<Each> {
        let filters = &self.program.filters;
        let named = Each::NAMED.into_iter().find(|(name, _)| token.is(name)).map(|(_, each)| each);
        let found = named.or_else(|| {
            filters.iter().position(|filter| *filter.name == *token.text).map(Each::Filter)
        });
        if found.is_none() {
            let events = When::EVENTS.map(|(name, _)| name).into_iter().filter(|_| is_trigger);
            let known = Each::NAMED.map(|(name, _)| name).into_iter().chain(events);
            let what = if is_trigger { "kind of trigger" } else { "`for_each` target" };
            let error = self.cursor.unknown(
                token,
                what,
                known.chain(filters.iter().map(|filter| &*filter.name)),
            );
            self.report(error);
        }
        found
    }

    fn check(&mut self, checked: Result<()>) {
        if let Err(error) = checked {
            self.report(error);
        }
    }

    fn count_trigger(&mut self, token: &Token) {
        self.program.counts.triggers += 1;
        self.limit(
            token,
            self.program.counts.triggers,
            TRIGGERS_MAX,
            "triggers, counting each `for_each`",
        );
    }

    fn count_action(&mut self, token: &Token) {
        self.program.counts.actions += 1;
        self.limit(token, self.program.counts.actions, ACTIONS_MAX, "actions");
    }

    /// Reads statements up to `end`. With no `each`, every `current_*` passes.
    fn block(&mut self, opener: &Token, each: Option<Each>) -> usize {
        let outer = (self.nesting.contexts.len(), self.nesting.temporaries.len());
        match each {
            Some(each) => self.nesting.contexts.extend(each.context()),
            None => self.nesting.contexts.extend([Context::Player, Context::Team, Context::Object]),
        }
        self.nesting.depth += 1;
        if self.nesting.depth > DEPTH_MAX {
            self.report(
                self.cursor
                    .error(opener, format_args!("blocks are nested more than {DEPTH_MAX} deep")),
            );
            self.cursor.skip_until(|token| token.starts_line && token.is("trigger"));
        }
        let mut statements = Vec::new();
        while self.cursor.eat("end").is_none() {
            let Some(keyword) =
                (!self.cursor.at_element()).then(|| self.cursor.advance()).flatten()
            else {
                // Whichever block lost its `end`, the trigger is the one left open.
                if self.nesting.depth == 1 {
                    self.report(self.unclosed(opener));
                }
                break;
            };
            match self.statement(&keyword) {
                Ok(statement) => statements.extend(statement),
                Err(error) => {
                    self.report(error);
                    self.cursor.skip_until(|token| token.starts_line || token.is_any(&STATEMENTS));
                }
            }
        }
        self.nesting.depth -= 1;
        self.nesting.contexts.truncate(outer.0);
        self.nesting.temporaries.truncate(outer.1);
        self.program.blocks.push(Block { each: each.unwrap_or_default(), statements });
        self.program.blocks.len() - 1
    }

    fn statement(&mut self, keyword: &Token) -> Result<Option<Statement>> {
        match &*keyword.text.to_ascii_lowercase() {
            _ if keyword.kind != Kind::Word => {}
            "condition" => return self.conditions(keyword).map(Some),
            "action" => return self.action(keyword).map(Some),
            "temporary" => return self.temporary(keyword).map(Some),
            "begin" => return Ok(Some(self.begin(keyword))),
            "interval" => return self.interval(keyword).map(|()| None),
            "or" => {
                return Err(self
                    .cursor
                    .error(keyword, "`or` must come directly after a condition"));
            }
            _ => {}
        }
        let error =
            self.cursor.unexpected(keyword, "`condition`, `action`, `temporary`, `begin` or `end`");
        Err(if ACTIONS.iter().any(|spec| keyword.is(spec.name)) {
            error.help("put `action` before it")
        } else if CONDITIONS.iter().any(|spec| keyword.is(spec.name)) {
            error.help("put `condition` before it")
        } else {
            error.suggest(&keyword.text, STATEMENTS)
        })
    }

    fn signature<K: Copy>(
        &mut self,
        specs: &'static [Spec<K>],
        what: &str,
    ) -> Result<(Token, &'static Spec<K>)> {
        let token = self.cursor.operand(format_args!("the name of the {what}"))?;
        let named = specs.iter().filter(|spec| token.is(spec.name));
        let spec = named.min_by_key(|spec| !spec.versions().contains(&self.program.version));
        let spec = spec
            .ok_or_else(|| self.cursor.unknown(&token, what, specs.iter().map(|spec| spec.name)))?;
        self.check(self.available(&token, spec.versions()));
        Ok((token, spec))
    }

    fn conditions(&mut self, keyword: &Token) -> Result<Statement> {
        let (mut group, mut keyword) = (Vec::new(), keyword.clone());
        loop {
            self.program.counts.conditions += 1;
            self.limit(&keyword, self.program.counts.conditions, CONDITIONS_MAX, "conditions");
            let negated = self.cursor.eat("not").is_some();
            let (_, spec) = self.signature(&CONDITIONS, "condition")?;
            let condition = Condition::new(spec, self.args(spec)?, self.cursor.location(&keyword));
            group.push(Condition { negated, ..condition });
            let Some(or) = self.cursor.eat("or") else { return Ok(Statement::Test(group)) };
            keyword = (self.cursor.eat("condition")).ok_or_else(|| {
                self.cursor.error(&or, "`or` must be followed by another condition")
            })?;
        }
    }

    fn action(&mut self, keyword: &Token) -> Result<Statement> {
        if let Some(begin) = self.cursor.eat("begin") {
            return Ok(self.begin(&begin));
        }
        self.count_action(keyword);
        let (name, spec) = self.signature(&ACTIONS, "action")?;
        if spec.kind == Does::Nest {
            let target = self.cursor.operand("what to loop over")?;
            let each = self.loop_target(&target, false);
            self.count_trigger(keyword);
            return Ok(Statement::Block(self.block(&name, each)));
        }
        if spec.kind != Does::Set {
            self.refuse_in_pregame(&name);
        }
        let action = spec.call(self.args(spec)?, self.cursor.location(keyword));
        Ok(self.add(action))
    }

    fn add(&mut self, action: Action) -> Statement {
        self.program.actions.push(action);
        Statement::Action(self.program.actions.len() - 1)
    }

    fn refuse_in_pregame(&mut self, token: &Token) {
        if self.nesting.when == Some(When::Pregame) {
            let error = self.cursor.error(
                token,
                format_args!("`{}` is not allowed in a `pregame` trigger", token.text),
            );
            self.report(
                error.help("`pregame` can use only conditions, `set`, `for_each` and `begin`"),
            );
        }
    }

    fn begin(&mut self, keyword: &Token) -> Statement {
        self.check(self.available(keyword, Version::Mcc..=Version::Mcc));
        self.count_action(keyword);
        Statement::Block(self.block(keyword, Some(Each::Once)))
    }

    fn temporary(&mut self, keyword: &Token) -> Result<Statement> {
        const TYPES: [Type; 4] = [Type::Number, Type::Team, Type::Player, Type::Object];
        self.refuse_in_pregame(keyword);
        self.count_action(keyword);
        let ty = TYPES[self.cursor.choice("the type of a temporary", &TYPES.map(Type::name))?];
        let name = self.cursor.name()?;
        let start = self.cursor.position;
        let value = self.reference(ty).or_else(|error| {
            let after = std::mem::replace(&mut self.cursor.position, start);
            let timer = self.reference(Type::Timer).ok().filter(|_| ty == Type::Number);
            self.cursor.position = after;
            timer.ok_or(error)
        });

        let slot = self.nesting.temporaries.iter().filter(|(_, base)| base.ty() == ty).count();
        let too_many =
            || self.cursor.error(&name, format_args!("too many {} temporaries at once", ty.name()));
        if slot > Version::Mcc.temporaries(ty) + Version::Mcc.slots(Scope::Global, ty) {
            return Err(too_many());
        }
        if slot == self.nesting.needs[ty as usize].len() {
            let error = too_many();
            self.nesting.needs[ty as usize].push(error);
        }
        let base = Base::Temporary(ty, slot);
        self.nesting.temporaries.push((name.text.clone(), base));
        let args = vec![
            Arg::Ref(Ref::new(&*name.text, base, None)),
            Arg::listed(&OPERATIONS, SET_TO, Vec::new()),
            Arg::Ref(value?),
        ];
        Ok(self.add(TEMPORARY.call(args, self.cursor.location(keyword))))
    }

    fn interval(&mut self, keyword: &Token) -> Result<()> {
        let seconds = self.integer_in(1..=32767)?;
        if self.nesting.depth > 1 || !self.nesting.when.is_some_and(When::is_every_tick) {
            return Err(self
                .cursor
                .error(keyword, "`interval` belongs directly in a trigger that runs every tick"));
        }
        if self.nesting.interval.replace(seconds as u32).is_some() {
            return Err(self.cursor.error(keyword, "this trigger already has an `interval`"));
        }
        let message = "MegaloEdit does not accept `interval`".into();
        self.oddity(
            "interval",
            keyword,
            message,
            "count a timer down, test it with `timer_expired`, and reset it",
        );
        Ok(())
    }
}

//! Operands that stand for a value: `5`, `count`, `current_player.score`.

use std::fmt;
use std::sync::Arc;

use super::words::TEAMS;
use super::{Builtin, layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    Number,
    Timer,
    Team,
    Player,
    Object,
}

impl Type {
    pub const ALL: [Self; 5] = [Self::Number, Self::Timer, Self::Team, Self::Player, Self::Object];

    pub fn name(self) -> &'static str {
        ["number", "timer", "team", "player", "object"][self as usize]
    }

    pub fn with_article(self) -> &'static str {
        ["a number", "a timer", "a team", "a player", "an object"][self as usize]
    }

    pub fn is_handle(self) -> bool {
        self >= Self::Team
    }

    /// The scope of the variables that a handle of this type has.
    pub fn scope(self) -> Option<Scope> {
        [None, None, Some(Scope::Team), Some(Scope::Player), Some(Scope::Object)][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Global,
    Player,
    Object,
    Team,
}

impl Scope {
    /// In the order in which a compiled gametype declares them.
    pub const ALL: [Self; 4] = [Self::Global, Self::Player, Self::Object, Self::Team];

    pub fn name(self) -> &'static str {
        ["global", "player", "object", "team"][self as usize]
    }
}

/// A value that the engine sets for a loop, the HUD or an `object_death` trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Context {
    Player,
    Team,
    Object,
    LocalPlayer,
    LocalTeam,
    TargetPlayer,
    TargetTeam,
    TargetObject,
    DeadObject,
    KillingObject,
    KillingPlayer,
    DamageType,
}

impl Context {
    pub const NAMED: [(&str, Self, Type); 12] = [
        ("current_player", Self::Player, Type::Player),
        ("current_team", Self::Team, Type::Team),
        ("current_object", Self::Object, Type::Object),
        ("local_player", Self::LocalPlayer, Type::Player),
        ("local_team", Self::LocalTeam, Type::Team),
        ("target_player", Self::TargetPlayer, Type::Player),
        ("target_team", Self::TargetTeam, Type::Team),
        ("target_object", Self::TargetObject, Type::Object),
        ("object_death_dead_object", Self::DeadObject, Type::Object),
        ("object_death_killing_object", Self::KillingObject, Type::Object),
        ("object_death_killing_player", Self::KillingPlayer, Type::Player),
        ("object_death_damage_type", Self::DamageType, Type::Number),
    ];

    pub fn cell(self) -> usize {
        layout::CONTEXT + self as usize
    }

    /// Whether it has a value only while a trigger runs.
    pub fn is_transient(self) -> bool {
        !(Self::LocalPlayer..=Self::TargetObject).contains(&self)
    }
}

pub const CLOCKS: [&str; 3] = ["round_timer", "sudden_death_timer", "grace_period_timer"];

/// The part of a reference before any dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Number(i32),
    None(Type),
    Team(usize),
    Player(usize),
    Global(Type, usize),
    Temporary(Type, usize),
    Context(Context),
    Option(usize),
    Builtin(Builtin),
    Clock(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Member {
    Variable(Type, usize),
    Stat(usize),
    Score,
    Money,
    Rating,
    Team,
    UserData,
}

impl Base {
    pub fn ty(self) -> Type {
        match self {
            Self::Number(_) | Self::Option(_) | Self::Builtin(_) => Type::Number,
            Self::None(ty) | Self::Global(ty, _) | Self::Temporary(ty, _) => ty,
            Self::Team(_) => Type::Team,
            Self::Player(_) => Type::Player,
            Self::Context(context) => Context::NAMED[context as usize].2,
            Self::Clock(_) => Type::Timer,
        }
    }

    /// Its name in the language or, for what only an author names, one made from its number.
    pub fn plain_name(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::None(_) => "none".into(),
            Self::Team(index) => TEAMS.name(index as i32).into(),
            Self::Player(index) => format!("player_{index}"),
            Self::Global(ty, index) => numbered_variable(Scope::Global, ty, index),
            Self::Temporary(ty, index) => format!("temp_{}{index}", ty.name()),
            Self::Context(context) => Context::NAMED[context as usize].0.into(),
            Self::Option(index) => format!("opt{index}"),
            Self::Builtin(builtin) => builtin.name().into(),
            Self::Clock(index) => CLOCKS[index].into(),
        }
    }
}

/// The name of a variable of a compiled gametype, which stores none: `p_timer1`.
pub fn numbered_variable(scope: Scope, ty: Type, index: usize) -> String {
    format!("{}_{}{index}", &scope.name()[..1], ty.name())
}

impl Member {
    /// The built-in members, and the types that have them.
    pub const NAMED: [(&str, Self, &[Type]); 5] = [
        ("score", Self::Score, &[Type::Player, Type::Team]),
        ("money", Self::Money, &[Type::Player]),
        ("rating", Self::Rating, &[Type::Player]),
        ("team", Self::Team, &[Type::Player, Type::Object]),
        ("user_data", Self::UserData, &[Type::Object]),
    ];

    pub fn ty(self) -> Type {
        match self {
            Self::Variable(ty, _) => ty,
            Self::Team => Type::Team,
            _ => Type::Number,
        }
    }

    pub fn offset(self) -> usize {
        match self {
            Self::Variable(ty, index) => layout::member(ty, index),
            Self::Stat(index) => layout::STATS + index,
            Self::Score => layout::SCORE,
            Self::Money => layout::MONEY,
            Self::Rating => layout::RATING,
            Self::Team => layout::TEAM,
            Self::UserData => layout::USER_DATA,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ref {
    /// As the author would write it.
    pub name: Arc<str>,
    pub base: Base,
    pub member: Option<Member>,
    /// It names a player, and stands for that player's body.
    pub body: bool,
    pub ty: Type,
    /// The base's cell; or 0, which reads as zero, if the base is the constant beside it.
    pub cell: u32,
    pub constant: i32,
    /// The member's place in its record.
    pub offset: Option<u8>,
}

impl Ref {
    pub fn new(name: impl Into<Arc<str>>, base: Base, member: Option<Member>) -> Self {
        let (cell, constant) = match base {
            Base::Number(number) => (0, number),
            Base::None(_) => (0, layout::NONE),
            Base::Team(index) => (0, layout::team(index)),
            Base::Player(index) => (layout::ROSTER + index, 0),
            Base::Global(ty, index) => (layout::global(ty, index), 0),
            Base::Temporary(ty, index) => (layout::temporary(ty, index), 0),
            Base::Context(context) => (context.cell(), 0),
            Base::Option(index) => (layout::OPTIONS + index, 0),
            Base::Builtin(builtin) => (builtin.cell(), 0),
            Base::Clock(index) => (layout::CLOCKS + 2 * index, 0),
        };
        Self {
            name: name.into(),
            base,
            member,
            body: false,
            ty: member.map_or(base.ty(), Member::ty),
            cell: cell as u32,
            constant,
            offset: member.map(|member| member.offset() as u8),
        }
    }

    pub fn plain(base: Base) -> Self {
        Self::new(base.plain_name(), base, None)
    }

    /// Zero, or `none`.
    pub fn blank(ty: Type) -> Self {
        Self::plain(if ty.is_handle() { Base::None(ty) } else { Base::Number(0) })
    }

    /// The same operand as one of another type, where the language allows that.
    pub fn coerce(&self, ty: Type) -> Option<Self> {
        match (self.ty, ty) {
            _ if self.ty == ty => Some(self.clone()),
            _ if self.is_none() && ty.is_handle() => Some(Self::blank(ty)),
            (Type::Player, Type::Object) => Some(Self { body: true, ty, ..self.clone() }),
            _ => None,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self.base, Base::None(_)) && self.member.is_none()
    }

    pub fn literal(&self) -> Option<i32> {
        if let Base::Number(number) = self.base { Some(number) } else { None }
    }

    pub fn is_writable(&self) -> bool {
        match (self.member, self.base) {
            _ if self.body => false,
            (Some(member), _) => !matches!(member, Member::Rating | Member::UserData),
            (None, Base::Builtin(builtin)) => builtin == Builtin::SYMMETRIC,
            (None, base) => matches!(base, Base::Global(..) | Base::Temporary(..) | Base::Clock(_)),
        }
    }

    /// Whether it is a literal or a game option, which no tick can change.
    pub fn is_fixed(&self) -> bool {
        let fixed = matches!(
            self.base,
            Base::Number(_) | Base::None(_) | Base::Team(_) | Base::Option(_) | Base::Builtin(_)
        );
        fixed && self.member.is_none()
    }

    /// Its name with any temporary numbered, so that renaming one changes nothing.
    pub fn lowered_name(&self) -> String {
        match (self.base, self.name.find('.')) {
            (Base::Temporary(..), dot) => {
                self.base.plain_name() + dot.map_or("", |dot| &self.name[dot..])
            }
            _ => self.name.to_string(),
        }
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

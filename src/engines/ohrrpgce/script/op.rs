//! The flat form that scripts are compiled to: operations on a window of registers.

/// An index into the running script's window: its locals, its result, then temporaries.
pub type Register = u16;
/// An index into the code of all scripts.
pub type Address = u32;

/// A comparison, as the set of orderings that make it true.
#[derive(Clone, Copy)]
pub struct Test(u8);

impl Test {
    pub const LESS: Self = Self(0b001);
    pub const EQUAL: Self = Self(0b010);
    pub const GREATER: Self = Self(0b100);

    pub const fn not(self) -> Self {
        Self(self.0 ^ 0b111)
    }

    #[inline(always)]
    pub fn holds(self, left: i32, right: i32) -> bool {
        self.0 >> (u8::from(left >= right) + u8::from(left > right)) & 1 == 1
    }
}

/// An operator with no effect but its value.
#[derive(Clone, Copy)]
pub enum Math {
    Power,
    Remainder,
    Divide,
    Multiply,
    Subtract,
    Add,
    Xor,
    Or,
    And,
    Compare(Test),
    LogicalXor,
    Abs,
    Sign,
    SquareRoot,
}

impl Math {
    pub fn from_operator(operator: i32) -> Option<Self> {
        Some(match operator {
            1 => Self::Power,
            2 => Self::Remainder,
            3 => Self::Divide,
            4 => Self::Multiply,
            5 => Self::Subtract,
            6 => Self::Add,
            7 => Self::Xor,
            8 => Self::Or,
            9 => Self::And,
            10 | 19 => Self::Compare(Test::EQUAL),
            11 => Self::Compare(Test::EQUAL.not()),
            12 => Self::Compare(Test::LESS),
            13 => Self::Compare(Test::GREATER),
            14 => Self::Compare(Test::GREATER.not()),
            15 => Self::Compare(Test::LESS.not()),
            22 => Self::LogicalXor,
            23 => Self::Abs,
            24 => Self::Sign,
            25 => Self::SquareRoot,
            _ => return None,
        })
    }

    /// `None` where the game reports an error, such as division by zero.
    #[inline(always)]
    pub fn apply(self, left: i32, right: i32) -> Option<i32> {
        Some(match self {
            Self::Power => power(left, right)?,
            Self::Remainder | Self::Divide if right == 0 => return None,
            Self::Remainder => left.wrapping_rem(right),
            Self::Divide => left.wrapping_div(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Add => left.wrapping_add(right),
            Self::Xor => left ^ right,
            Self::Or => left | right,
            Self::And => left & right,
            Self::Compare(test) => test.holds(left, right).into(),
            Self::LogicalXor => ((left != 0) != (right != 0)).into(),
            Self::Abs => left.wrapping_abs(),
            Self::Sign => left.signum(),
            Self::SquareRoot if left < 0 => return None,
            Self::SquareRoot => f64::from(left).sqrt().round() as i32,
        })
    }
}

fn power(base: i32, exponent: i32) -> Option<i32> {
    match (base, u32::try_from(exponent)) {
        (_, Ok(exponent)) => Some(base.wrapping_pow(exponent)),
        (0, Err(_)) => None,
        (1 | -1, Err(_)) => Some(base.pow(exponent.unsigned_abs() % 2)),
        (_, Err(_)) => Some(0),
    }
}

#[derive(Clone, Copy)]
pub enum Op {
    Number {
        to: Register,
        value: i32,
    },
    Copy {
        to: Register,
        from: Register,
    },
    ReadGlobal {
        to: Register,
        global: u16,
    },
    WriteGlobal {
        global: u16,
        from: Register,
    },
    /// A variable of the script that a subscript is nested in.
    ReadOuter {
        to: Register,
        script: u16,
        local: u8,
    },
    WriteOuter {
        script: u16,
        local: u8,
        from: Register,
    },
    /// Addition is most of all arithmetic, so it skips the second dispatch of `Math`.
    Add {
        to: Register,
        left: Register,
        right: Register,
    },
    AddNumber {
        to: Register,
        left: Register,
        right: i32,
    },
    Math {
        math: Math,
        to: Register,
        left: Register,
        right: Register,
    },
    MathNumber {
        math: Math,
        to: Register,
        left: Register,
        right: i32,
    },
    Random {
        to: Register,
        low: Register,
        high: Register,
    },
    Jump {
        target: Address,
    },
    JumpIf {
        test: Test,
        left: Register,
        right: Register,
        target: Address,
    },
    JumpIfNumber {
        test: Test,
        left: Register,
        right: i32,
        target: Address,
    },
    /// Jumps while a `for` loop's counter is within `limit`. The step is in the register after `limit`.
    Within {
        counter: Register,
        limit: Register,
        target: Address,
    },
    /// Adds the step to the counter, then does as `Within`.
    Next {
        counter: Register,
        limit: Register,
        target: Address,
    },
    /// The callee's window starts at `first`, where its arguments already are, and its result is left there.
    Call {
        script: u16,
        first: Register,
        count: u16,
    },
    Command {
        id: u16,
        to: Register,
        first: Register,
        count: u16,
    },
    Return {
        from: Register,
    },
    /// Something that the game reports as an error when it is reached, and then skips.
    Fault {
        fault: Fault,
    },
}

#[derive(Clone, Copy)]
pub enum Fault {
    MissingScript,
    BadVariable,
    BadJumpCount,
    BadArithmetic,
    StackFull,
}

impl Fault {
    pub fn describe(self) -> &'static str {
        match self {
            Self::MissingScript => "no such script",
            Self::BadVariable => "no such variable",
            Self::BadJumpCount => "break or continue needs a positive count",
            Self::BadArithmetic => "division by zero, or no such power or root",
            Self::StackFull => "too many scripts are running",
        }
    }
}

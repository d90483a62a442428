//! The syntax tree. It lives in the compilation's arena.

use crate::diagnostic::Span;
use crate::scalar::BinaryOp;
use crate::vocabulary::RegisterClass;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub name: Name<'a>,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

/// `a::b<T>::c`
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub from_root: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub last: Segment<'a>,
    pub span: Span,
}

impl Path<'_> {
    pub fn is_plain(&self) -> bool {
        self.qualifiers.is_empty() && !self.from_root
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(&'a TypeName<'a>),
    Value(Expr<'a>),
}

macro_rules! modifiers {
    ($($variant:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Modifier { $($variant),* }

        impl Modifier {
            pub fn from_keyword(word: &str) -> Option<Modifier> {
                match word {
                    $($text => Some(Modifier::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

modifiers! {
    Const "const" Constexpr "constexpr" Volatile "volatile" Static "static" Extern "extern"
    ThreadLocal "thread_local"
    Uniform "uniform" Shared "shared" GroupShared "groupshared" Precise "precise" Inline "inline"
    Export "export"
    RowMajor "row_major" ColumnMajor "column_major" Snorm "snorm" Unorm "unorm"
    GloballyCoherent "globallycoherent" ReorderCoherent "reordercoherent" In "in" Out "out"
    InOut "inout"
    NoInterpolation "nointerpolation" Linear "linear" Centroid "centroid"
    NoPerspective "noperspective"
    Sample "sample" Center "center"
    Point "point" Line "line" Triangle "triangle" LineAdjacency "lineadj"
    TriangleAdjacency "triangleadj"
    Vertices "vertices" Indices "indices" Primitives "primitives" Payload "payload"
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u64);

impl Modifiers {
    pub fn has(self, modifier: Modifier) -> bool {
        self.0 & (1 << modifier as u8) != 0
    }

    pub fn with(self, modifier: Modifier) -> Modifiers {
        Modifiers(self.0 | 1 << modifier as u8)
    }

    pub fn union(self, other: Modifiers) -> Modifiers {
        Modifiers(self.0 | other.0)
    }

    pub fn only(self, kept: &[Modifier]) -> Modifiers {
        Modifiers(
            self.0
                & kept
                    .iter()
                    .fold(0, |mask, modifier| mask | 1 << *modifier as u8),
        )
    }
}

/// `None` is `[]`.
pub type Dimensions<'a> = &'a [Option<Expr<'a>>];

#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub modifiers: Modifiers,
    pub base: TypeBase<'a>,
    pub dimensions: Dimensions<'a>,
    /// What the last `#pragma pack_matrix` said.
    pub pragma_row_major: Option<bool>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeBase<'a> {
    Path(Path<'a>),
    /// `unsigned`, alone or before an integer type.
    Unsigned(Option<Path<'a>>),
    Struct(&'a Struct<'a>),
    Enum(&'a Enum<'a>),
    Decltype(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    pub name: Option<Segment<'a>>,
    pub bases: &'a [TypeName<'a>],
    /// `None` in a forward declaration.
    pub members: Option<&'a [Item<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Name<'a>>,
    pub scoped: bool,
    pub underlying: Option<TypeName<'a>>,
    pub enumerators: &'a [(Name<'a>, Option<Expr<'a>>)],
}

/// `[name(arguments)]` or `[[vk::name(arguments)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// The name in lower case, with its namespace: `vk::location`.
    pub name: &'a str,
    pub arguments: &'a [Expr<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The class letter in lower case, and the number. `register(space1)` has neither.
    pub slot: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
}

/// What follows a declared name after colons.
#[derive(Clone, Copy, Debug, Default)]
pub struct Annotations<'a> {
    pub semantic: Option<Name<'a>>,
    pub register: Option<Register>,
    /// The offset that `packoffset` gives, in bytes.
    pub pack_offset: Option<u32>,
    pub bit_width: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// Empty for an unnamed parameter or bitfield.
    pub path: Path<'a>,
    pub dimensions: Dimensions<'a>,
    pub annotations: Annotations<'a>,
    pub initialiser: Option<Expr<'a>>,
}

impl<'a> Declarator<'a> {
    pub fn name(&self) -> Name<'a> {
        self.path.last.name
    }
}

/// Also a parameter, with one declarator, and a struct's or enum's definition, with any number.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: TypeName<'a>,
    pub declarators: &'a [Declarator<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub result: TypeName<'a>,
    /// An operator is named like `operator+`.
    pub path: Path<'a>,
    pub parameters: &'a [Variables<'a>],
    pub semantic: Option<Name<'a>>,
    pub body: Option<&'a [Stmt<'a>]>,
}

/// `cbuffer` or `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub is_texture: bool,
    pub name: Name<'a>,
    pub register: Option<Register>,
    pub members: &'a [Item<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Name<'a>,
    pub kind: TemplateParameterKind<'a>,
    pub default: Option<TemplateArgument<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind<'a> {
    Type,
    /// An integer of that type.
    Value(TypeName<'a>),
    Template,
}

#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Variables(&'a Variables<'a>),
    /// `typedef`, and `using name = type`.
    Alias(&'a Variables<'a>),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    Namespace(Option<Name<'a>>, &'a [Item<'a>]),
    UsingNamespace(&'a Path<'a>),
    Using(&'a Path<'a>),
    Template(&'a [TemplateParameter<'a>], &'a Item<'a>),
    StaticAssert(&'a Expr<'a>, Option<&'a str>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Item(Item<'a>),
    Expr(&'a Expr<'a>),
    Block(&'a [Stmt<'a>]),
    If(&'a Expr<'a>, &'a Stmt<'a>, Option<&'a Stmt<'a>>),
    /// `for` and `while`.
    Loop {
        start: Option<&'a Stmt<'a>>,
        test: Option<&'a Expr<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    DoWhile(&'a Stmt<'a>, &'a Expr<'a>),
    Switch(&'a Expr<'a>, &'a [Stmt<'a>]),
    /// A label; `None` is `default`.
    Case(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    Return(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Number(&'a str),
    Character(u32),
    Bool(bool),
    String(&'a str),
    Path(&'a Path<'a>),
    This,
    Prefix(Prefix, &'a Expr<'a>),
    /// `++` is `Add` and `--` is `Sub`.
    Step {
        op: BinaryOp,
        postfix: bool,
        target: &'a Expr<'a>,
    },
    Binary(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    /// `&&` is `And` and `||` is `Or`.
    Logical(BinaryOp, &'a Expr<'a>, &'a Expr<'a>),
    Assign(Option<BinaryOp>, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a [Expr<'a>; 3]),
    Comma(&'a Expr<'a>, &'a Expr<'a>),
    Cast(&'a TypeName<'a>, &'a Expr<'a>),
    /// Also a constructor, whose callee names a type.
    Call(&'a Expr<'a>, &'a [Expr<'a>]),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Member(&'a Expr<'a>, &'a Path<'a>),
    SizeOf(&'a TemplateArgument<'a>),
    /// `{a, b}`
    List(&'a [Expr<'a>]),
    /// `int x = 1` as the condition of an `if`, a loop or a `switch`.
    Declaration(&'a Variables<'a>),
}

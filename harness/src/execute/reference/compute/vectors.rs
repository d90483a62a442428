//! The instructions that take a vector or a matrix as a whole.

use super::{Computation, joint_doubt};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::stop::{Result, Rule, poison_decides};
use crate::execute::reference::value::{Doubt, Reason, Value, ones};
use rspirv::spirv::{GlslStd450Op as Glsl, Op};

impl Computation<'_> {
    pub(super) fn vector_step(&mut self) -> Result<()> {
        let op = self.step.op;
        match op {
            Op::Bitcast if self.step.arguments[0].len == self.step.result.len => self.reinterpret(),
            Op::Bitcast => self.regroup_bits(),
            Op::Any | Op::All => self.map_whole(|arguments| {
                let mut truths = arguments[0].iter().map(|it| it.is_true());
                let holds = if op == Op::Any {
                    truths.any(|it| it)
                } else {
                    truths.all(|it| it)
                };
                Ok(vec![Value {
                    bits: holds.into(),
                    doubt: joint_doubt(&arguments[0]),
                }])
            }),
            _ => self.map_whole(|arguments| {
                let (mut vector, index) = (arguments[0].clone(), arguments[arguments.len() - 1][0]);
                if index.is_poison() {
                    return poison_decides("an index", index.doubt);
                }
                let count = vector.len();
                let Some(component) = vector.get_mut(index.bits as usize) else {
                    let index = index.bits;
                    return Rule::OutOfBounds
                        .broken(format!("the index {index} is outside a vector of {count}"));
                };
                if op == Op::VectorExtractDynamic {
                    vector = vec![*component];
                } else {
                    *component = arguments[1][0];
                }
                Ok(vector
                    .into_iter()
                    .map(|it| it.doubted(index.doubt.as_bits()))
                    .collect())
            }),
        }
    }

    /// The bits of a float show the sign of a zero, which arithmetic need not keep.
    fn reinterpret(&mut self) -> Result<()> {
        let (from, floats) = (self.step.arguments[0].scalar, self.floats(self.width()));
        if !from.is_float || floats.mode.preserves_non_finite {
            return self.map(|[x]| Ok(x));
        }
        let sign = 1 << (from.width - 1);
        let flips = self.step.decorations.follows_arithmetic && self.chooser.lean() != 0.0;
        self.map(|[x]| match x.bits & !sign {
            0 => Ok(Value {
                bits: if flips { x.bits ^ sign } else { x.bits },
                ..x
            }
            .doubted(floats.doubt(Reason::ZeroSign))),
            _ => Ok(x),
        })
    }

    /// Cuts the argument's bits into scalars of another width, the lowest first.
    pub(super) fn regroup_bits(&mut self) -> Result<()> {
        let (from, to) = (self.width(), self.step.result.scalar.width);
        self.map_whole(|arguments| {
            let mut result = Vec::new();
            if from < to {
                for parts in arguments[0].chunks((to / from).into()) {
                    let bits = parts
                        .iter()
                        .rev()
                        .fold(0, |bits, part| bits << from | part.bits);
                    result.push(Value {
                        bits,
                        doubt: joint_doubt(parts),
                    });
                }
                return Ok(result);
            }
            for whole in &arguments[0] {
                for shift in (0..from).step_by(to.into()) {
                    result.push(Value {
                        bits: whole.bits >> shift & ones(to),
                        doubt: whole.doubt.as_bits(),
                    });
                }
            }
            Ok(result)
        })
    }

    pub(super) fn geometric(&mut self, function: Glsl) -> Result<()> {
        let rows = self.step.arguments[0].rows;
        self.map_whole_floats(|floats, it| match function {
            Glsl::Length => vec![floats.length(&it[0])],
            Glsl::Distance => {
                let between = it[0]
                    .iter()
                    .zip(&it[1])
                    .map(|(&a, &b)| floats.subtract(a, b));
                vec![floats.length(&between.collect::<Vec<_>>())]
            }
            Glsl::Normalize => {
                let length = floats.length(&it[0]);
                it[0].iter().map(|&x| floats.divide(x, length)).collect()
            }
            Glsl::Cross => Vec::from([(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
                floats.subtract(
                    floats.multiply(it[0][i], it[1][j]),
                    floats.multiply(it[1][i], it[0][j]),
                )
            })),
            Glsl::FaceForward => {
                let side = floats.dot(&it[2], &it[1]);
                let doubt = floats.order_doubt(side, Real::exact(0.0));
                let turn =
                    |&x: &Real| if side.value < 0.0 { x } else { x.negated() }.doubted(doubt);
                it[0].iter().map(turn).collect()
            }
            Glsl::Reflect => {
                let twice = floats.multiply(Real::exact(2.0), floats.dot(&it[1], &it[0]));
                let reflect = |(&i, &n)| floats.subtract(i, floats.multiply(twice, n));
                it[0].iter().zip(&it[1]).map(reflect).collect()
            }
            Glsl::Refract => floats.refract(&it[0], &it[1], it[2][0]),
            Glsl::Determinant => vec![floats.determinant(&it[0], rows)],
            _ => floats.inverse(&it[0], rows),
        })
    }

    /// `count` components become as many fields of one word.
    pub(super) fn pack(&mut self, function: Glsl) -> Result<()> {
        let (floats, mut halves) = (self.floats(32), self.floats(16));
        // It may give either neighbour whatever the mode.
        halves.mode.rounding = None;
        let width = 32 / self.step.arguments[0].len as u8;
        let field = |x: Value| {
            let (low, scale) = match function {
                Glsl::PackHalf2x16 => return halves.write(halves.rounded(floats.read(x), 0.0)),
                Glsl::PackUnorm4x8 | Glsl::PackUnorm2x16 => (0.0, ones(width)),
                _ => (-1.0, ones(width - 1)),
            };
            let scaled = floats.multiply(
                floats.clamp(floats.read(x), low, 1.0),
                Real::exact(scale as f64),
            );
            let code = floats.round(scaled);
            Value {
                bits: code.value as i64 as u64 & ones(width),
                doubt: code.doubt,
            }
        };
        self.map_whole(|arguments| {
            let fields: Vec<_> = arguments[0].iter().map(|&x| field(x)).collect();
            let bits = fields
                .iter()
                .rev()
                .fold(0, |bits, field| bits << width | field.bits);
            Ok(vec![Value {
                bits,
                doubt: joint_doubt(&fields),
            }])
        })
    }

    pub(super) fn unpack(&mut self, function: Glsl) -> Result<()> {
        let (floats, halves) = (self.floats(32), self.floats(16));
        let width = 32 / self.step.result.len as u8;
        let number = |field: Value| {
            let (code, scale) = match function {
                Glsl::UnpackHalf2x16 => return halves.read(field),
                Glsl::UnpackUnorm4x8 | Glsl::UnpackUnorm2x16 => (field.bits as f64, ones(width)),
                _ => (field.signed(width) as f64, ones(width - 1)),
            };
            let code = Real {
                value: code,
                doubt: field.doubt,
            };
            floats.max(
                floats.divide(code, Real::exact(scale as f64)),
                Real::exact(-1.0),
            )
        };
        self.map_whole(|arguments| {
            let word = arguments[0][0];
            let field = |shift| Value {
                bits: word.bits >> shift & ones(width),
                doubt: word.doubt.as_bits(),
            };
            Ok((0..32)
                .step_by(width.into())
                .map(|shift| floats.write(number(field(shift))))
                .collect())
        })
    }
}

impl Floats<'_> {
    fn length(&self, vector: &[Real]) -> Real {
        let squares: f64 = vector.iter().map(|x| x.value * x.value).sum();
        self.inherited(squares.sqrt(), self.sqrt(self.dot(vector, vector)))
    }

    fn refract(&self, incident: &[Real], normal: &[Real], ratio: Real) -> Vec<Real> {
        let (one, along) = (Real::exact(1.0), self.dot(normal, incident));
        let across = self.subtract(one, self.multiply(along, along));
        let k = self.subtract(one, self.multiply(self.multiply(ratio, ratio), across));
        let doubt = self.order_doubt(k, Real::exact(0.0));
        if k.value < 0.0 {
            return vec![Real::exact(0.0).doubted(doubt); incident.len()];
        }
        let scale = self.add(self.multiply(ratio, along), self.sqrt(k));
        let bend = |(&i, &n)| {
            self.subtract(self.multiply(ratio, i), self.multiply(scale, n))
                .doubted(doubt)
        };
        incident.iter().zip(normal).map(bend).collect()
    }

    /// The signed determinant of the matrix without one column and one row.
    fn cofactor(&self, matrix: &[Real], size: usize, column: usize, row: usize) -> Real {
        let kept = (0..matrix.len()).filter(|at| at / size != column && at % size != row);
        let minor = self.determinant(&kept.map(|at| matrix[at]).collect::<Vec<_>>(), size - 1);
        if (column + row).is_multiple_of(2) {
            minor
        } else {
            minor.negated()
        }
    }

    fn determinant(&self, matrix: &[Real], size: usize) -> Real {
        if size == 1 {
            return matrix[0];
        }
        let cofactors: Vec<_> = (0..size)
            .map(|row| self.cofactor(matrix, size, 0, row))
            .collect();
        self.dot(&matrix[..size], &cofactors)
    }

    fn inverse(&self, matrix: &[Real], size: usize) -> Vec<Real> {
        let determinant = self.determinant(matrix, size);
        let doubt = if determinant.value == 0.0 {
            self.doubt(Reason::NoValue)
        } else {
            Doubt::NONE
        };
        let element = |at: usize| {
            self.divide(
                self.cofactor(matrix, size, at % size, at / size),
                determinant,
            )
        };
        (0..matrix.len())
            .map(|at| element(at).doubted(doubt))
            .collect()
    }
}

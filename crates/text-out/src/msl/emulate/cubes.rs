//! Projects a direction and its gradients onto the face of a cube that it points at.

use ir::{Builder, ImageOperands, Op, Scalar, Type, Value};

const FLOAT3: Type = Type::vector(Scalar::F32, 3);

/// Which axis a direction is longest along.
#[derive(Clone, Copy)]
struct Axis {
    is_x: Value,
    /// Counts only if it is not X.
    is_y: Value,
}

impl Axis {
    /// Ties go to X, and then to Y, as on Apple's GPUs.
    fn of(b: &mut Builder<'_>, direction: Value) -> Self {
        let lengths = b.op(Op::Abs, &[direction]);
        let [x, y, z] = lanes(b, lengths);
        let others = b.op(Op::Max, &[y, z]);
        Self { is_x: b.op(Op::GreaterEqual, &[x, others]), is_y: b.op(Op::GreaterEqual, &[y, z]) }
    }

    fn pick(self, b: &mut Builder<'_>, [for_x, for_y, for_z]: [Value; 3]) -> Value {
        let otherwise = b.select(self.is_y, for_y, for_z);
        b.select(self.is_x, for_x, otherwise)
    }

    /// The lanes of `vector` along the two other axes, in their order, and then along this one.
    fn sort(self, b: &mut Builder<'_>, vector: Value) -> [Value; 3] {
        let [x, y, z] = lanes(b, vector);
        [b.select(self.is_x, y, x), self.pick(b, [z, z, y]), self.pick(b, [x, y, z])]
    }
}

fn lanes(b: &mut Builder<'_>, vector: Value) -> [Value; 3] {
    [0, 1, 2].map(|lane| b.extract(vector, lane))
}

/// The part of a `gradient` that moves the point on the face, along the face's two axes. `at` is the sorted direction.
fn along_face(b: &mut Builder<'_>, axis: Axis, at: [Value; 3], gradient: Value) -> [Value; 2] {
    let step = axis.sort(b, gradient);
    [0, 1].map(|lane| {
        let slope = b.op(Op::Div, &[at[lane], at[2]]);
        let outward = b.op(Op::Mul, &[slope, step[2]]);
        b.op(Op::Sub, &[step[lane], outward])
    })
}

/// Apple's GPUs ignore one lane of a gradient, and take the other two as if they were along the face. Those are X and
/// Z on a face of X, X and Y on one of Y, and Z and Y on one of Z.
pub fn project_gradients(b: &mut Builder<'_>, operands: &mut ImageOperands) {
    let (Some(coordinate), Some(_)) = (operands.coordinate, operands.ddx) else { return };
    let direction = raise::lanes(b, coordinate, 0, 3);
    let axis = Axis::of(b, direction);
    let at = axis.sort(b, direction);
    for gradient in [&mut operands.ddx, &mut operands.ddy].into_iter().flatten() {
        let [first, second] = along_face(b, axis, at, *gradient);
        let z = b.select(axis.is_x, second, first);
        *gradient = b.construct(FLOAT3, &[first, second, z]);
    }
}

/// Makes the operands for an array of cubes those for an array of their faces. Filtering then stops at a face's edge.
pub fn unfold(b: &mut Builder<'_>, operands: &mut ImageOperands) {
    let Some(coordinate) = operands.coordinate else { return };
    let direction = raise::lanes(b, coordinate, 0, 3);
    let axis = Axis::of(b, direction);
    let at = axis.sort(b, direction);
    let [zero, half, one, two, four] = [0.0, 0.5, 1.0, 2.0, 4.0].map(|number: f32| b.number(number));

    // A face of X runs along -Z and -Y, one of Y along X and Z, and one of Z along X and -Y. On the negative side, the
    // second of those is mirrored for Y, and the first for the others.
    let by_signed = b.op(Op::Div, &[half, at[2]]);
    let by_length = b.op(Op::Abs, &[by_signed]);
    let [against_signed, against_length] = [by_signed, by_length].map(|scale| b.op(Op::Negate, &[scale]));
    let s_scale = axis.pick(b, [against_signed, by_length, by_signed]);
    let t_scale = axis.pick(b, [against_length, by_signed, against_length]);
    let on_face = |b: &mut Builder<'_>, [first, second]: [Value; 2]| {
        let (s, t) = (b.select(axis.is_x, second, first), b.select(axis.is_x, first, second));
        let lanes = [b.op(Op::Mul, &[s, s_scale]), b.op(Op::Mul, &[t, t_scale])];
        b.construct(Type::vector(Scalar::F32, 2), &lanes)
    };
    for gradient in [&mut operands.ddx, &mut operands.ddy].into_iter().flatten() {
        let step = along_face(b, axis, at, *gradient);
        *gradient = on_face(b, step);
    }
    let from_centre = on_face(b, [at[0], at[1]]);
    let position = b.lanewise(Op::Add, &[from_centre, half]);
    operands.coordinate = Some(position);

    // Asking for the level takes no layer.
    if b.type_of(coordinate).lanes() == 4 {
        let is_negative = b.op(Op::Less, &[at[2], zero]);
        let terms = [axis.pick(b, [zero, two, four]), b.select(is_negative, one, zero)];
        let face = b.op(Op::Add, &terms);
        let cube = b.extract(coordinate, 3);
        let factors = [b.op(Op::RoundEven, &[cube]), b.number(6f32)];
        let first_face = b.op(Op::Mul, &factors);
        let layer = b.op(Op::Add, &[first_face, face]);
        operands.coordinate = Some(b.construct(FLOAT3, &[position, layer]));
    }
}

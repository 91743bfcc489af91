//! The arithmetic that stands in for a texture unit, by value: with known operands the builder folds all of it.

use ir::{Builder, Function, ImageOp, ImageOperands, Module, Scalar, Type, Value};

use super::{cubes, swizzles};

fn with_builder(test: impl FnOnce(&mut Builder<'_>)) {
    test(&mut Builder::new(&mut Module::default(), &mut Function::default()));
}

fn vector(b: &mut Builder<'_>, lanes: &[f32]) -> Value {
    b.construct_with(Type::vector(Scalar::F32, lanes.len() as u32), |b, lane| b.number(lanes[lane as usize]))
}

fn lanes(b: &mut Builder<'_>, value: Option<Value>) -> Vec<f32> {
    let value = value.unwrap();
    let mut numbers = Vec::new();
    for lane in 0..b.type_of(value).lanes() {
        let part = b.extract(value, lane);
        numbers.push(b.module.as_number(part).expect("it folds").to_float() as f32);
    }
    numbers
}

/// The expected values follow from the table of cube faces in Vulkan's specification.
#[test]
fn a_direction_lands_on_its_face() {
    let cases = [
        ([4.0, 1.0, 2.0, 0.0], [0.25, 0.375, 0.0]),
        ([-4.0, 1.0, 2.0, 0.0], [0.75, 0.375, 1.0]),
        ([1.0, 4.0, 2.0, 0.0], [0.625, 0.75, 2.0]),
        ([1.0, -4.0, 2.0, 0.0], [0.625, 0.25, 3.0]),
        ([1.0, 2.0, 4.0, 1.2], [0.625, 0.25, 10.0]),
        ([1.0, 2.0, -4.0, 1.8], [0.375, 0.25, 17.0]),
    ];
    with_builder(|b| {
        for (direction, expected) in cases {
            let mut operands = ImageOperands { coordinate: Some(vector(b, &direction)), ..ImageOperands::default() };
            cubes::unfold(b, &mut operands);
            assert_eq!(lanes(b, operands.coordinate), expected, "{direction:?}");
        }
    });
}

#[test]
fn gradients_follow_onto_the_face() {
    with_builder(|b| {
        let [coordinate, ddx, ddy] =
            [&[4.0, 1.0, 2.0, 0.0][..], &[0.0, 1.0, 2.0], &[8.0, 0.0, 0.0]].map(|it| Some(vector(b, it)));
        let given = ImageOperands { coordinate, ddx, ddy, ..ImageOperands::default() };

        // On this face s = 0.5 - z / 2x, and t = 0.5 - y / 2x.
        let mut operands = given;
        cubes::unfold(b, &mut operands);
        assert_eq!(lanes(b, operands.ddx), [-0.25, -0.125]);
        assert_eq!(lanes(b, operands.ddy), [0.5, 0.25]);

        let mut operands = given;
        cubes::project_gradients(b, &mut operands);
        assert_eq!(lanes(b, operands.ddx), [1.0, 2.0, 2.0]);
        assert_eq!(lanes(b, operands.ddy), [-2.0, -4.0, -4.0]);
    });
}

/// What `op` gives with the swizzle `word`, where each texel is (10, 20, 30, 40).
fn swizzled(word: u32, op: ImageOp, change: impl FnOnce(&mut Builder<'_>, &mut ImageOperands)) -> Vec<f32> {
    let mut result = Vec::new();
    with_builder(|b| {
        let (word, mut operands) = (b.number(word), ImageOperands::default());
        change(b, &mut operands);
        let read = |b: &mut Builder<'_>, operands: ImageOperands| {
            let texel = [10.0, 20.0, 30.0, 40.0];
            Ok(match operands.component.and_then(|it| b.module.as_u32(it)) {
                _ if operands.reference.is_some() => b.number(0.5f32),
                Some(channel) => vector(b, &[texel[channel as usize]; 4]),
                None => vector(b, &texel),
            })
        };
        let value = swizzles::operation(b, word, op, operands, read).ok();
        result = lanes(b, value);
    });
    result
}

#[test]
fn a_swizzle_picks_channels_and_constants() {
    assert_eq!(swizzled(0, ImageOp::Sample, |_, _| {}), [10.0, 20.0, 30.0, 40.0]);
    assert_eq!(swizzled(0x0304_0506, ImageOp::Sample, |_, _| {}), [40.0, 30.0, 20.0, 10.0]);
    assert_eq!(swizzled(0x0003_0201, ImageOp::Read, |_, _| {}), [0.0, 1.0, 10.0, 40.0]);
    for (channel, expected) in [(0u32, 30.0), (1, 1.0), (2, 0.0), (3, 40.0)] {
        let gathered = swizzled(0x0001_0205, ImageOp::Gather, |b, it| it.component = Some(b.number(channel)));
        assert_eq!(gathered, [expected; 4]);
    }
    for (word, expected) in [(0, 0.5), (1, 0.0), (2, 1.0), (3, 0.5), (4, 0.0), (6, 1.0)] {
        assert_eq!(swizzled(word, ImageOp::Sample, |b, it| it.reference = Some(b.number(0f32))), [expected]);
    }
}

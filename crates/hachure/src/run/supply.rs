//! What a run is given that can be settled only once its size is known.

use base::Result;
use interp::{Class, Memory, Place, Program, Resource, Shape, State, Texture};
use ir::{Dim, Number, Stage};
use serde_json::Value;

use super::json;

/// Sizes what has no size yet, by the number of invocations.
pub fn size_resources(program: &Program, resources: &mut [Resource], extent: [u32; 3]) -> Result<()> {
    let [x, y, z] = [0, 1, 2].map(|axis| extent[axis].saturating_mul(program.workgroup_size[axis]).max(1));
    let invocations = x.saturating_mul(y).saturating_mul(z);
    for slot in program.slots.iter().filter(|slot| slot.is_used) {
        for resource in &mut resources[slot.resources.clone()] {
            match (slot.class, &mut *resource, slot.shape.tail()) {
                (_, Resource::Buffer(memory), Some((offset, stride))) if memory.size() <= offset => {
                    memory.resize(offset + stride * u64::from(invocations))?;
                }
                (Class::Image(image), Resource::Missing, _) if slot.is_writable && image.dim != Dim::SubpassData => {
                    let size = match image.dim {
                        Dim::Dim1D | Dim::Buffer => [x, 1, 1],
                        Dim::Cube => [x, x, 6],
                        dim => [x, y, if image.arrayed || dim == Dim::Dim3D { z } else { 1 }],
                    };
                    *resource = Resource::Texture(Texture::new(image, size)?);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// The inputs of each of so many `vertices`, or of three corners of a picture. `values` has those that were set.
pub fn input_records(program: &Program, values: &[Option<Value>], vertices: u32) -> Result<Memory> {
    let (inputs, is_vertex) = (&program.inputs, program.stage == Stage::Vertex);
    let count = if is_vertex { vertices } else { 3 };
    let mut records = Memory::zeroed(inputs.size * u64::from(count))?;
    // A fragment's floats start as `(u, v, 0, 1)`: u is 1 at the second corner, and v at the third.
    for port in inputs.ports.iter().filter(|port| !is_vertex && port.scalar.is_float()) {
        let Place::Location { component, .. } = port.place else { continue };
        for corner in 0..count {
            let value = Number::from_float(port.scalar, f64::from(component == 3 || corner == component + 1));
            records.write(u64::from(corner) * inputs.size + port.offset, value, State::Defined);
        }
    }
    for (field, value) in inputs.fields.iter().zip(values) {
        let Some(value) = value else { continue };
        let all = match value.get("corners") {
            _ if is_vertex => value.clone(),
            Some(corners) => corners.clone(),
            None => Value::Array(vec![value.clone(); 3]),
        };
        let shape = Shape::array(field.shape.clone(), Some(count), inputs.size);
        json::store(&mut records, field.offset, &shape, &all, &field.name)?;
    }
    Ok(records)
}

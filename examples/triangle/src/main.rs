//! Compiles HLSL to WGSL, draws with it, and checks the picture.

use std::error::Error;

use hachure::{Options, ReadOptions, Shader, Stage};

/// A row of this many pixels is the 256 bytes that a copy needs.
const SIZE: u32 = 64;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn compile(device: &wgpu::Device, entry: &str, stage: Stage) -> Result<wgpu::ShaderModule, Box<dyn Error>> {
    let mut read = ReadOptions::default();
    (read.entry, read.stage) = (Some(entry.into()), Some(stage));
    let shader = Shader::read("triangle.hlsl", include_bytes!("triangle.hlsl"), &read)?;
    let wgsl = String::from_utf8(shader.write(&"wgsl".parse()?, &Options::default())?.into_bytes())?;
    Ok(device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(entry),
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    }))
}

fn pipeline(device: &wgpu::Device) -> Result<wgpu::RenderPipeline, Box<dyn Error>> {
    let (vertex, pixel) = (
        compile(device, "vertex_main", Stage::Vertex)?,
        compile(device, "pixel_main", Stage::Fragment)?,
    );
    Ok(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &vertex,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &pixel,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let size = wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 };
    let picture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * SIZE * SIZE).into(),
        usage,
        mapped_at_creation: false,
    });

    let (mut encoder, view) = (
        device.create_command_encoder(&Default::default()),
        picture.create_view(&Default::default()),
    );
    let attachment = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline(&device)?);
    pass.draw(0..3, 0..1);
    drop(pass);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIZE), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |mapped| mapped.expect("the buffer can be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let pixels = buffer.get_mapped_range(..)?;
    let pixel = |x: u32, y: u32| &pixels[(4 * (y * SIZE + x)) as usize..][..4];
    assert_eq!(pixel(10, 20), [10, 20, 51, 255], "inside the triangle");
    assert_eq!(pixel(50, 40), [0, 0, 0, 0], "outside it");
    println!("{} drew the triangle", adapter.get_info().name);
    Ok(())
}

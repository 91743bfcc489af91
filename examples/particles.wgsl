// Moves particles under gravity, and bounces them off the floor.
struct Particle {
    position: vec3f,
    velocity: vec3f,
}

override gravity = 9.81;

@group(0) @binding(0) var<uniform> time_step: f32;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) {
        return;
    }
    var particle = particles[id.x];
    particle.velocity.y -= gravity * time_step;
    particle.position += particle.velocity * time_step;
    if particle.position.y < 0 {
        particle.position.y = -particle.position.y;
        particle.velocity.y *= -0.8;
    }
    particles[id.x] = particle;
}

//! Cuts a dispatch, a draw or a picture into groups of invocations, and runs those on all cores.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use base::{Span, limits};
use ir::{Number, Stage};

use crate::built_in::{self, Position};
use crate::code::{Mask, each};
use crate::wave::{Journal, Pause, Wave, World};
use crate::{Fault, FaultKind, Memory, Place, Port, Program, Resource, State};

/// A wave of fragments is a square of this side.
const TILE: u32 = 8;

/// How to run, wherever GPUs differ or a shader is at fault.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// A power of two from 4 to 64.
    pub subgroup_size: u32,
    /// How many times in all an invocation may go round loops and call functions.
    pub budget: u64,
    /// 0 for one on each core.
    pub threads: usize,
    /// Whether to go on after an access out of bounds, or the use of what was never written.
    pub lenient: bool,
    /// What unwritten variables hold.
    pub filler: u32,
    /// Takes the other way wherever the shader leaves a choice: invocations run backwards and as few at a time as they
    /// can, and an undefined condition is inverted. A result that changes is none to rely on.
    pub contrary: bool,
    /// Varies the instance, the view, the face and the like.
    pub variant: u32,
}

/// One run of a program.
pub struct Launch<'a> {
    pub program: &'a Program,
    pub resources: &'a [Resource],
    /// The workgroups of a compute shader, the width and height of a picture, or the number of vertices.
    pub extent: [u32; 3],
    /// A record for each vertex. Fragments take three: for the top left, top right and bottom left corners.
    pub inputs: &'a Memory,
    pub settings: Settings,
    /// Is told how many groups are done, and of how many.
    pub progress: &'a (dyn Fn(u64, u64) + Sync),
}

/// What a run leaves, besides what it wrote to its resources.
#[derive(Debug, Default)]
pub struct Outcome {
    /// A record for each vertex, or for each fragment, row after row.
    pub outputs: Memory,
    /// What `printf` wrote, group after group.
    pub printed: Vec<String>,
    /// The faults that the run went on after, once for each place.
    pub faults: Vec<Fault>,
    /// What ended the run early.
    pub failure: Option<Fault>,
    /// Whether a write was lost that a GPU might have made to some other part of its variable.
    pub strayed: bool,
}

/// What the threads of a launch share.
struct Queue {
    outputs: Memory,
    /// How many groups there are.
    total: u64,
    /// How many have been taken.
    next: AtomicU64,
    has_failed: AtomicBool,
    /// Held during each atomic operation.
    atomics: Mutex<()>,
}

impl Launch<'_> {
    /// An error means that the run needs too much memory. The shader's own faults are in the outcome.
    pub fn run(&self) -> base::Result<Outcome> {
        let count = |[x, y, z]: [u32; 3]| (u64::from(x) * u64::from(y)).saturating_mul(z.into());
        let records = if self.program.stage == Stage::Compute { 0 } else { count(self.extent) };
        limits::RUN_BYTES.check(usize::try_from(records).unwrap_or(usize::MAX), Span::NONE)?;
        let outputs = Memory::zeroed(records.saturating_mul(self.program.outputs.size))?;
        outputs.fill(0, State::Unwritten);
        let queue = Queue {
            outputs,
            total: count(self.groups()),
            next: AtomicU64::new(0),
            has_failed: AtomicBool::new(false),
            atomics: Mutex::new(()),
        };
        let threads = match self.settings.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let journals: base::Result<Vec<Journal>> = std::thread::scope(|scope| {
            // A thread that cannot be had leaves more for the others.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, || self.work(&queue)).ok();
            let others: Vec<_> = (1..queue.total.min(threads as u64)).map_while(start).collect();
            let joined = others
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(self.work(&queue)).chain(joined).collect()
        });
        Ok(Journal::merge(journals?, queue.outputs))
    }

    /// How many groups there are along each axis. Outside compute shaders, a group is one wave.
    fn groups(&self) -> [u32; 3] {
        let [x, y, _] = self.extent;
        match self.program.stage {
            Stage::Fragment => [x.div_ceil(TILE), y.div_ceil(TILE), 1],
            Stage::Vertex => [x.div_ceil(Mask::BITS), 1, 1],
            _ => self.extent,
        }
    }

    /// Runs groups from the queue on this thread, until there are none or one has failed.
    fn work(&self, queue: &Queue) -> base::Result<Journal> {
        let program = self.program;
        let settings = self.settings;
        let is_compute = program.stage == Stage::Compute;
        let invocations = if is_compute { program.workgroup_size.iter().product() } else { Mask::BITS };
        let width = if !is_compute {
            Mask::BITS
        } else if settings.contrary && !program.code.is_convergent {
            1
        } else {
            // As on a GPU, only a subgroup is in lock step.
            settings.subgroup_size
        };
        let shared = Memory::zeroed(program.code.shared_size)?;
        let world = World { program, resources: self.resources, shared: &shared, atomics: &queue.atomics, settings };
        let wave = |start: u32| (start, Wave::new(&world, width.min(invocations - start) as usize));
        let mut waves: Vec<_> = (0..invocations).step_by(width as usize).map(wave).collect();
        if settings.contrary {
            // The first invocation wins a race within a wave, so it must not win here by coming last.
            waves.reverse();
            if let (1, [.., second, first]) = (width, &mut waves[..]) {
                std::mem::swap(second, first);
            }
        }
        let mut journal = Journal::default();
        while !queue.has_failed.load(Relaxed) {
            let turn = queue.next.fetch_add(1, Relaxed);
            if turn >= queue.total {
                break;
            }
            let group = if settings.contrary { queue.total - 1 - turn } else { turn };
            if program.code.zeroes_shared {
                shared.fill(0, State::Defined)
            } else {
                shared.fill(settings.filler.into(), State::Unwritten)
            }
            let result = self.group(group, &mut waves, &queue.outputs);
            queue.has_failed.fetch_or(result.is_err(), Relaxed);
            journal.note(group, waves.iter_mut().map(|(_, wave)| &mut wave.log), result);
            (self.progress)(turn + 1, queue.total);
        }
        Ok(journal)
    }

    /// Each wave comes with the index of its first invocation.
    fn group(&self, group: u64, waves: &mut [(u32, Wave<'_>)], outputs: &Memory) -> Result<(), Fault> {
        for (start, wave) in waves.iter_mut() {
            self.enter(group, *start, wave);
        }
        // Each round takes every wave to its next barrier.
        let mut is_running = true;
        while is_running {
            is_running = false;
            for (_, wave) in waves.iter_mut() {
                is_running |= wave.run()? == Pause::Barrier;
            }
        }
        for (_, wave) in waves.iter_mut() {
            self.leave(wave, outputs)?;
        }
        Ok(())
    }

    /// Where invocation `index` of a group is, which decides its built-in values.
    fn position(&self, group: [u32; 3], index: u32) -> Position {
        let size = self.program.workgroup_size;
        let [width, height, _] = self.extent;
        let mut at = Position {
            group,
            index,
            groups: self.extent,
            workgroup_size: size,
            subgroup_size: self.settings.subgroup_size,
            variant: self.settings.variant,
            ..Position::default()
        };
        match self.program.stage {
            Stage::Fragment => {
                // Four invocations in a row are a quad.
                let quad = index / 4;
                let quads = TILE / 2;
                let x = group[0] * TILE + quad % quads * 2 + index % 2;
                let y = group[1] * TILE + quad / quads * 2 + index / 2 % 2;
                at.fraction = [(x, width), (y, height)].map(|(at, size)| (f64::from(at) + 0.5) / f64::from(size));
                at.global = [x, y, 0];
                at.is_helper = x >= width || y >= height;
            }
            Stage::Vertex => at.global[0] = group[0] * Mask::BITS + index,
            _ => {
                at.local = unflatten(index.into(), size);
                at.global = [0, 1, 2].map(|axis| group[axis].wrapping_mul(size[axis]).wrapping_add(at.local[axis]));
            }
        }
        at
    }

    /// Gives a wave its inputs, and starts it. `start` is the index of its first invocation in the group.
    fn enter(&self, group: u64, start: u32, wave: &mut Wave<'_>) {
        let group = unflatten(group, self.groups());
        let [width, height, _] = self.extent;
        let mut active = 0;
        let mut helpers = 0;
        for invocation in 0..wave.ids.len() {
            let at = self.position(group, start + invocation as u32);
            let [x, y, _] = at.global;
            let exists = match self.program.stage {
                // A quad runs whole if its first fragment is in the picture.
                Stage::Fragment => x & !1 < width && y & !1 < height,
                Stage::Vertex => x < width,
                _ => true,
            };
            active |= Mask::from(exists) << invocation;
            helpers |= Mask::from(at.is_helper) << invocation;
            wave.ids[invocation] = at.global;
            for port in &self.program.inputs.ports {
                wave.registers.set(port.register, invocation, self.input(port, &at).bits());
            }
        }
        wave.start(active, helpers);
    }

    /// One scalar of an invocation's inputs. A fragment's is interpolated between the picture's corners.
    fn input(&self, port: &Port, at: &Position) -> Number {
        let record = |index: u32| {
            let offset = u64::from(index) * self.program.inputs.size + port.offset;
            self.inputs
                .read(offset, port.scalar)
                .map_or(Number::from_bits(port.scalar, 0), |(number, _)| number)
        };
        let value = match port.place {
            Place::BuiltIn(built_in, lane) => built_in::value(built_in, lane, at).unwrap_or(0.0),
            _ if self.program.stage == Stage::Vertex => return record(at.global[0]),
            _ if port.is_flat => return record(0),
            _ => {
                let [origin, right, below] = [0, 1, 2].map(|corner| record(corner).to_float());
                origin + (right - origin) * at.fraction[0] + (below - origin) * at.fraction[1]
            }
        };
        Number::from_float(port.scalar, value)
    }

    /// Writes the outputs of a wave that has ended.
    fn leave(&self, wave: &mut Wave<'_>, outputs: &Memory) -> Result<(), Fault> {
        let [width, height, _] = self.extent;
        let varyings = &self.program.outputs;
        let mut inside: Mask = 0;
        for (invocation, &[x, y, _]) in wave.ids.iter().enumerate() {
            inside |= Mask::from(x < width && y < height) << invocation;
        }
        for port in &varyings.ports {
            let is_flag = port.place == Place::Discarded;
            let kept = if is_flag { inside } else { inside & !wave.helpers };
            if !is_flag {
                wave.check_computed(port.register, kept, "it reaches an output")?;
            }
            for invocation in each(kept) {
                let [x, y, _] = wave.ids[invocation].map(u64::from);
                let (number, state) = if is_flag {
                    ((wave.helpers >> invocation & 1 == 1).into(), State::Defined)
                } else {
                    wave.registers.stated(port.register, invocation, port.scalar)
                };
                outputs.write((y * u64::from(width) + x) * varyings.size + port.offset, number, state);
            }
        }
        Ok(())
    }
}

/// The place of the `index`th cell of a box, where x runs fastest.
fn unflatten(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    [index % width, index / width % height, index / width / height].map(|cell| cell as u32)
}

impl Settings {
    pub(crate) fn stops_at(&self, kind: FaultKind) -> bool {
        match kind {
            FaultKind::OutOfBounds | FaultKind::Unwritten => !self.lenient,
            FaultKind::Undefined => false,
            FaultKind::Budget | FaultKind::Stuck => true,
        }
    }
}

//! The hash by which Direct3D knows that a container has been validated. It is MD5 with an ending of its own.

use md5::{Digest, Md5};

const MD5_START: [u32; 4] = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];

pub fn md5(bytes: &[u8]) -> [u8; 16] {
    Md5::digest(bytes).into()
}

pub fn sign(bytes: &[u8]) -> [u8; 16] {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let length = bytes.len() as u32;
    let bits = length.wrapping_mul(8).to_le_bytes();

    // The length in bits starts the last block, and the rest of the data follows it there if there is room.
    let mut ending = Vec::with_capacity(128);
    let fits = rest.len() < 56;
    if fits {
        ending.extend(bits);
    }
    ending.extend(rest);
    ending.push(0x80);
    if !fits {
        ending.resize(64, 0);
        ending.extend(bits);
    }
    ending.resize(if fits { 60 } else { 124 }, 0);
    ending.extend((length << 1 | 1).to_le_bytes());

    let mut state = MD5_START;
    md5::block_api::compress(&mut state, blocks);
    md5::block_api::compress(&mut state, ending.as_chunks().0);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

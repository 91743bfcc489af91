//! LLVM's stream of bits: nested blocks of records. No record is abbreviated.

/// The width of the number that says what comes next, in any block.
const ID_WIDTH: u32 = 2;
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const RECORD: u32 = 3;

#[derive(Default)]
pub struct Bitstream {
    words: Vec<u32>,
    /// The bits that do not fill a word yet, and how many they are.
    pending: u64,
    count: u32,
}

impl Bitstream {
    #[inline]
    pub fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.words.push(self.pending as u32);
            self.pending >>= 32;
            self.count -= 32;
        }
    }

    /// In chunks of `width` bits, of which the highest says that another follows.
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    /// The same in chunks of six bits, which nearly everything is written in. It has no loop to be mispredicted.
    #[inline(always)]
    fn operand(&mut self, value: u64) {
        if value >= 1 << 15 {
            return self.variable(value, 6);
        }
        let value = value as u32;
        let (has_second, has_third) = (u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
        let chunks = value & 31 | (value >> 5 & 31) << 6 | (value >> 10) << 12;
        self.fixed(chunks | has_second << 5 | has_third << 11, 6 * (1 + has_second + has_third));
    }

    fn align(&mut self) {
        if self.count > 0 {
            self.fixed(0, 32 - self.count);
        }
    }

    pub fn block(&mut self, id: u32, fill: impl FnOnce(&mut Self)) {
        self.fixed(ENTER_BLOCK, ID_WIDTH);
        self.variable(id.into(), 8);
        self.variable(ID_WIDTH.into(), 4);
        self.align();
        self.words.push(0);
        let start = self.words.len();
        fill(self);
        self.fixed(END_BLOCK, ID_WIDTH);
        self.align();
        self.words[start - 1] = (self.words.len() - start) as u32;
    }

    pub fn record(&mut self, code: u32, operands: &[u64]) {
        self.record_with_text(code, operands, "");
    }

    pub fn record_with_text(&mut self, code: u32, operands: &[u64], text: &str) {
        self.fixed(RECORD, ID_WIDTH);
        self.operand(code.into());
        self.operand((operands.len() + text.len()) as u64);
        for &operand in operands {
            self.operand(operand);
        }
        for byte in text.bytes() {
            self.operand(byte.into());
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

// A CRC for any parameters. The general version builds its table on every call.
function tableFor(polynomial) {
  const table = new Uint32Array(256);
  for (let byte = 0; byte < 256; byte++) {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = remainder & 1 ? (remainder >>> 1) ^ polynomial : remainder >>> 1;
    table[byte] = remainder;
  }
  return table;
}

/* @specialize algorithm */
function checksum(algorithm, bytes) {
  const table = tableFor(algorithm.polynomial);
  let crc = algorithm.initial;
  for (let i = 0; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return (algorithm.invert ? ~crc : crc) >>> 0;
}

const CRC32 = { polynomial: 0xedb88320, initial: -1, invert: true };

export const input = (size) => Array.from({ length: Math.ceil(size / 10) }, (_, i) => Uint8Array.from({ length: 64 }, (_, j) => i * 31 + j * 7));
export const run = (packets) => packets.map((packet) => checksum(CRC32, packet));

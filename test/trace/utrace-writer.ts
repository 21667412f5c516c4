/** Writes small traces, for what the two fixtures do not hold. */

const TYPE_BYTES = { u32: 0x02, u64: 0x03, bytes: 0x80, wide: 0x89 };
const MAY_HAVE_AUX = 2;
const NO_SERIAL = 4;

export const uint = (value, width) =>
  Buffer.from(Array.from({ length: width }, (_, byte) => Number((BigInt(value) >> BigInt(8 * byte)) & 255n)));

export function varints(...values) {
  const bytes = [];
  for (let rest of values.map(BigInt)) {
    for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    bytes.push(Number(rest));
  }
  return Buffer.from(bytes);
}

const record = (id, body) => Buffer.concat([uint(id, 2), uint(body.length, 2), body]);

/** A field is a number (32 bits), a bigint (64), a string or bytes. Types are declared last, behind their use. */
export class UtraceWriter {
  types = new Map();
  packets = [];
  declarations = [];

  constructor({ protocol = 7, startCycle = 1000n } = {}) {
    this.protocol = protocol;
    this.important('$Trace.NewTrace', { StartCycle: startCycle, CycleFrequency: 1_000_000_000n });
  }

  important(name, fields) {
    return this.packet(1, record(this.typeId(name, fields), this.body(fields, 0)));
  }

  event(thread, name, fields, serial) {
    const id = uint((this.typeId(name, fields, serial) << 1) | 1, 2);
    const bytes = Buffer.concat([id, uint(serial ?? 0, serial === undefined ? 0 : 3), this.body(fields, 1)]);
    // In two packets, as a thread's buffer may be sent at any moment.
    return this.packet(thread, bytes.subarray(0, 3)).packet(thread, bytes.subarray(3));
  }

  packet(stream, payload, trailer = []) {
    this.packets.push(
      uint(payload.length + 4, 2),
      uint(stream, 2),
      Buffer.from(payload),
      Buffer.from(trailer),
    );
    return this;
  }

  bytes() {
    this.packet(0, Buffer.concat(this.declarations.splice(0)));
    return Buffer.concat([Buffer.from('ECRT'), Buffer.of(4, this.protocol), ...this.packets]);
  }

  typeId(name, fields, serial) {
    if (this.types.has(name)) return this.types.get(name);
    const id = 16 + this.types.size;
    this.types.set(name, id);
    let offset = 0;
    const descriptors = Object.entries(fields).map(([field, value]) => {
      const [type, width] = layoutOf(value);
      const family = this.protocol >= 6 ? [0, 0xcc] : [];
      offset += width;
      return Buffer.of(...family, ...uint(offset - width, 2), ...uint(width, 2), type, field.length);
    });
    const names = name.split('.');
    const flags = MAY_HAVE_AUX | (serial === undefined ? NO_SERIAL : 0);
    const head = Buffer.of(...uint(id, 2), descriptors.length, flags, ...names.map(({ length }) => length));
    const text = Buffer.from([...names, ...Object.keys(fields)].join(''));
    this.declarations.push(record(0, Buffer.concat([head, ...descriptors, text])));
    return id;
  }

  body(fields, markerShift) {
    const [fixed, aux] = [[], []];
    Object.values(fields).forEach((value, index) => {
      const [, width] = layoutOf(value);
      if (width > 0) return fixed.push(uint(value, width));
      const bytes = Buffer.from(value, 'utf16le');
      aux.push(uint((1 << markerShift) | (index << 8) | (bytes.length << 13), 4), bytes);
    });
    return Buffer.concat([...fixed, ...aux, Buffer.of(3 << markerShift)]);
  }
}

function layoutOf(value) {
  if (typeof value === 'number') return [TYPE_BYTES.u32, 4];
  if (typeof value === 'bigint') return [TYPE_BYTES.u64, 8];
  return [typeof value === 'string' ? TYPE_BYTES.wide : TYPE_BYTES.bytes, 0];
}

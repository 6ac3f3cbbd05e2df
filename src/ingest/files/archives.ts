import { Gunzip, unzipSync } from 'fflate';
import { unpackTar } from 'modern-tar';
import { InputError } from '../../model/errors';
import { checkSize, LIMITS } from './limits';

export interface Member {
  /** Empty for the single content of a gzip file. */
  name: string;
  bytes: Uint8Array;
}

/** Told of bytes before they are kept, and of how many packed bytes gave them. Throws to stop a bomb. */
export type Meter = (unpacked: number, packed: number) => void;

/** One meter serves a file and all archives inside it, so nesting does not multiply the allowance. */
export function expansionMeter(fileSize: number): Meter {
  let [unpackedSum, packedSum] = [0, 0];
  return (unpacked, packed) => {
    unpackedSum += unpacked;
    packedSum += packed;
    checkSize(unpackedSum);
    if (unpackedSum > Math.max(LIMITS.freeExpansionBytes, Math.min(packedSum, fileSize) * LIMITS.expansion)) {
      throw new InputError(
        `unpacks to more than the limit of ${LIMITS.expansion} times its size. Unpack it yourself if you trust it.`,
      );
    }
  };
}

const GZIP_STEP = 16_384;

async function gunzip(bytes: Uint8Array, meter: Meter): Promise<Member[]> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  // Only the streaming decoder reads files of several gzip members whole.
  const stream = new Gunzip((part) => {
    meter(part.length, 0);
    parts.push(part as Uint8Array<ArrayBuffer>);
  });
  for (let at = 0; at < bytes.length; at += GZIP_STEP) {
    meter(0, GZIP_STEP);
    stream.push(bytes.subarray(at, at + GZIP_STEP), at + GZIP_STEP >= bytes.length);
  }
  return [{ name: '', bytes: new Uint8Array(await new Blob(parts).arrayBuffer()) }];
}

async function unzip(bytes: Uint8Array, meter: Meter): Promise<Member[]> {
  const files = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      meter(originalSize, size);
      return !name.endsWith('/');
    },
  });
  return Object.entries(files).map(([name, content]) => ({ name, bytes: content }));
}

async function untar(bytes: Uint8Array): Promise<Member[]> {
  const entries = await unpackTar(bytes, { strict: true });
  return entries.flatMap(({ header, data }) =>
    header.type === 'file' && data ? [{ name: header.name, bytes: data }] : [],
  );
}

const ARCHIVES = [
  { format: 'gzip', offset: 0, magic: '\x1f\x8b', unpack: gunzip },
  { format: 'zip', offset: 0, magic: 'PK\x03\x04', unpack: unzip },
  { format: 'tar', offset: 257, magic: 'ustar\0', unpack: untar },
  { format: 'tar', offset: 257, magic: 'ustar  \0', unpack: untar },
];

export const archiveOf = (bytes: Uint8Array) =>
  ARCHIVES.find(({ offset, magic }) => String.fromCharCode(...bytes.subarray(offset, offset + magic.length)) === magic);

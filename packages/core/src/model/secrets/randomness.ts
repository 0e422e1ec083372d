const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const UNSPEAKABLE =
  /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jv][^aeiouy]|[^aeiouyn][xz]|[xz][^aeiouyzpct]|^[^aeiouysc][^aeiouylrhw]/i;
const HEXADECIMAL = /^(?:0x)?(?=.*\d)(?=.*[a-f])[\da-f]{16,}$/i;
export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Whether a value could be a hash or an id just as well as a key. */
export function isHexadecimal(value: string): boolean {
  return HEXADECIMAL.test(value) || UUID.test(value);
}

/**
 * Whether a value was drawn at random. A name such as `OAuth2ClientV2` falls into a few pieces that can be spoken.
 * Random text changes between capitals, small letters and digits all the time.
 */
export function isGenerated(value: string): boolean {
  if (isHexadecimal(value)) return true;
  let total = 0;
  let spoken = 0;
  let digits = 0;
  const pieces = value.match(PIECE) ?? [];
  for (const piece of pieces) {
    total += piece.length;
    if (/^\d/.test(piece)) digits += piece.length;
    else if (piece.length > 2 && !UNSPEAKABLE.test(piece)) spoken += piece.length;
  }
  if (total < 10 || digits > total * 0.7) return false;
  const changes = pieces.length - (value.match(/[A-Za-z\d]+/g)?.length ?? 0);
  return changes >= total / 5 ? spoken < total * 0.62 : spoken < total * 0.2 && /[A-Za-z\d]{16}/.test(value);
}

/** A lower bar, for a value whose prefix or place already says that it is a key: it is not just words. */
export function looksRandom(value: string): boolean {
  return /\d[A-Za-z]|[A-Za-z]\d\d|[a-z]{20}|[A-Z]{20}|(?:[a-z]{1,2}[A-Z]{1,2}){4}|(?:^|[-_])\d{4}/.test(value);
}

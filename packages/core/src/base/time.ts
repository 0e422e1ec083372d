export type Clock = () => Date;

/** Local time with its UTC offset, such as `2026-03-05T14:20:07+01:00`. */
export function timestamp(date: Date): string {
  const offset = -date.getTimezoneOffset();
  const local = new Date(date.getTime() + offset * 60_000).toISOString().slice(0, 19);
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  return `${local}${offset < 0 ? "-" : "+"}${zone}`;
}

/** The local day, such as `2026-03-05`. */
export function dayOf(date: Date): string {
  return timestamp(date).slice(0, 10);
}

/** The day in UTC, of now unless a time is given. */
export function utcDay(time: Date | number | string = new Date()): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A timestamp as people read it, such as `2026-03-05 14:20 +01:00`. */
export function toMinute(time: string): string {
  return time.replace(/T(\d\d:\d\d)[\d:.]*/, " $1 ").trim();
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

/** Such as "5 minutes ago", for a time in milliseconds since 1970. */
export function timeAgo(time: number): string {
  const age = Date.now() - time;
  const unit = UNITS.find(([, length]) => age >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / unit[1]), unit[0]) : "just now";
}

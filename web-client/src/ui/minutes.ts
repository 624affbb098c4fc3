/** Writes a time as a clock does, such as "2:05", or with decimals "2:05.25". */
export function minutesAndSeconds(seconds: number, decimals = 0): string {
  const rounded = Number(Math.max(0, seconds).toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals);
  return `${Math.floor(rounded / 60)}:${rounded % 60 < 10 ? "0" : ""}${rest}`;
}

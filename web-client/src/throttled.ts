/** Wraps `action` so that the first call goes through at once, and after it only the latest of each interval. */
export function throttled<Given extends unknown[]>(action: (...given: Given) => void, milliseconds: number) {
  let isResting = false;
  let waiting: Given | undefined;
  function passOn(): void {
    const given = waiting;
    waiting = undefined;
    isResting = given !== undefined;
    if (!given) return;
    setTimeout(passOn, milliseconds);
    action(...given);
  }
  return (...given: Given): void => {
    waiting = given;
    if (!isResting) passOn();
  };
}

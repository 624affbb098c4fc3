/** Wraps `action` so that the first call goes through at once, and after it only the latest of each interval. */
export function throttled<Given extends unknown[]>(action: (...given: Given) => void, milliseconds: number) {
  let isCoolingDown = false;
  let waiting: Given | undefined;
  function flush(): void {
    const given = waiting;
    waiting = undefined;
    isCoolingDown = given !== undefined;
    if (!given) return;
    setTimeout(flush, milliseconds);
    action(...given);
  }
  return (...given: Given): void => {
    waiting = given;
    if (!isCoolingDown) flush();
  };
}

// Reads what people type.

/** Returns text without the space round it, or "" if it has no visible character. */
export const visibleText = (typed: string) => (/[^\p{Z}\p{C}\p{DI}\u2800]/u.test(typed) ? typed.trim() : "");

/** Reads a number with a decimal point or comma, and perhaps thousands separators. It throws if it is not sure. */
export function parseNumber(typed: string): number {
  const text = typed
    .normalize("NFKC")
    .replace("−", "-")
    .replace(/(?<=\d)[ '’](?=\d{3}(\D|$))/g, "")
    .trim();
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [whole, decimal] = ["", "."].map((mark) => Number(text.replace(",", mark)));
    throw new Error(`Is “${typed}” ${whole} or ${decimal}? Type it without the comma.`);
  }
  const plain = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)
    ? text.replaceAll(",", "")
    : /^[-+]?[1-9]\d{0,2}(\.\d{3})+,\d*$/.test(text)
      ? text.replaceAll(".", "").replace(",", ".")
      : text.replace(",", ".");
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) || !Number.isFinite(Number(plain))) {
    throw new Error(`“${typed}” is not a number.`);
  }
  return Number(plain);
}

/** Those of the variable SEEDS, such as `7,22` or `1..500`, or else the usual ones. */
export function seedsToRun(usual: string): number[] {
  return (process.env.SEEDS ?? usual).split(',').flatMap((range) => {
    const [first, last = first] = range.split('..').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

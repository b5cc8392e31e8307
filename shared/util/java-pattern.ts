/** A Java pattern, as `Matcher.matches` applies it. */
export function wholeMatch(pattern: string): RegExp {
  return new RegExp(`^(?:${partialMatch(pattern).source})$`);
}

/** As `Matcher.find` applies it. MapReduce builds some patterns with `Pattern.quote`'s `\Q...\E`. */
export function partialMatch(pattern: string): RegExp {
  const source = pattern.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (found, quoted?: string) =>
    quoted === undefined ? found : quoted.replace(/\W/g, '\\$&'),
  );
  return new RegExp(source);
}

/** Rows are loaded in pages: those in sight, and one more at each side. */

const PAGE = 50;

export function pagesAround(first: number, end: number): { offset: number; limit: number } {
  const offset = Math.max(Math.floor(first / PAGE) - 1, 0) * PAGE;
  return { offset, limit: (Math.ceil(end / PAGE) + 1) * PAGE - offset };
}

export const FIRST_PAGES = pagesAround(0, PAGE);

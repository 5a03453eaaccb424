import type { Source } from "../files.js";

/** One job's part of the page. */
export interface Screen {
  /** It has come into view. */
  show?: () => void;
  /** Files have been dropped on it. */
  take?: (source: Source) => void;
}

import type { Source } from "../files.js";
import type { Run } from "../task.js";

/** One job's part of the page. */
export interface Screen {
  /** It has come into view. */
  show?: () => void;
  /** Whether files with these paths belong here, wherever they were dropped. */
  accepts?: (paths: string[]) => boolean;
  /** `isAgain` if the player has asked for the same files once more. */
  take?: (source: Source, run: Run, isAgain: boolean) => Promise<void>;
}

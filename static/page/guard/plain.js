// The first script of a page that is not a figure's.

import { prepareDocument } from "./document.js";

prepareDocument();

import { createElement, Fragment, type ReactNode } from "react";

/** For rows and spans, which have no identity but their place, and so need no keys. */
export const inOrder = (nodes: ReactNode[]): ReactNode => createElement(Fragment, null, ...nodes);

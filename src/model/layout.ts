// Where Gatehouse and Pi keep their files. The names are those of pi-echo-permissions, whose files open unchanged.

/** Pi's folder in a project, and in the home folder. */
export const PI_FOLDER = ".pi";
/** The policy folder, inside `PI_FOLDER` for a project and inside Pi's agent dir for the global scope. */
export const POLICY_FOLDER = "echo";
export const PROJECT_POLICY_FOLDER = `${PI_FOLDER}/${POLICY_FOLDER}`;
export const PERMISSIONS_FILE = "permissions.json";
export const STATE_FILE = "state.json";
/** Inside the global folder. */
export const PERSONAL_FOLDER = "personal";

export const globalFolder = ({ agentDir }: { agentDir: string }): string => `${agentDir}/${POLICY_FOLDER}`;

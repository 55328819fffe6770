package route

import "harness/route/runner"

// Tasks lists the task runners at the top of the repository.
func Tasks(repo Repo) runner.Inventory { return runner.Read(repo, "") }

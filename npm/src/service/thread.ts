// What runs on each of the service's threads under Node.

import { takeJobs } from '../threads.js'
import { runJob } from './jobs.js'

takeJobs(runJob)

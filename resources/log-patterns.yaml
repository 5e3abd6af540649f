# What the end of a failed container's log can show. docs/failures.md explains the fields.
# The first pattern that matches wins.
version: 1

patterns:
  - cause: image
    blame: job
    text: exec format error
    means: the image is for another kind of processor, or a script lacks its first line with "#!"
    advice: Build the image for the node's architecture, and check the first line of its entrypoint.

  - cause: gpu-fault
    text: uncorrectable ECC error
    means: a GPU's memory had an error that could not be corrected
  - cause: gpu-fault
    text: uncorrectable NVLink error
    means: a link between GPUs had an error that could not be corrected
  - cause: gpu-fault
    text: GPU is lost
    means: the driver lost a GPU
  - cause: gpu-fault
    text: ["nvidia-container-cli: initialization error", "nvidia-container-cli: detection error"]
    means: the node's GPU driver could not be set up for the container
  - cause: gpu-fault
    text: system not yet initialized
    means: the node's NVLink switches were not set up, as when its fabric manager does not run

  - cause: gpu-out-of-memory
    text:
      - CUDA out of memory
      - HIP out of memory
      - "CUDA error: out of memory"
      - CUDA_ERROR_OUT_OF_MEMORY
      - "RESOURCE_EXHAUSTED: Out of memory"
      - OOM when allocating tensor
    means: a GPU had too little free memory

  - cause: configuration
    text: insufficient shared memory
    means: it had too little shared memory
    advice: "Mount an emptyDir with \"medium: Memory\" at /dev/shm."

  # NCCL's watchdog reports these two as well, so they come before its own errors.
  - cause: application
    text: device-side assert
    means: an assertion failed in code on the GPU
    advice: Run it again with CUDA_LAUNCH_BLOCKING=1 to find the line. An index that is out of range is the usual cause.
  - cause: application
    text: illegal memory access
    means: code on the GPU touched memory that was not its own
    advice: Run it again with CUDA_LAUNCH_BLOCKING=1, or under compute-sanitizer, to find the line.

  - cause: communication
    text: [collective operation timeout, RendezvousTimeoutError, DistStoreError]
    means: it waited in vain for its peers
  - cause: communication
    text:
      - ncclRemoteError
      - ncclSystemError
      - DistNetworkError
      - NCCL communicator was aborted
    regex: NCCL error.*unhandled system error
    means: it could not communicate with its peers
  # Any client of any server can be reset, so only Gloo's and PyTorch's lines count.
  - cause: communication
    text: Connection closed by peer
    regex: (gloo|Read error|RuntimeError).*Connection reset by peer
    means: it lost its connection to a peer

  - cause: application
    blame: unknown
    text: [unspecified launch failure, "CUDA error: unknown error", CUDA unknown error, CUDA_ERROR_UNKNOWN]
    means: CUDA failed in a way that either a bug or a broken GPU can cause
    advice: Check the node's health, and run the job on another node to tell which it was.

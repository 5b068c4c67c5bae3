/* Stands in for libMesaSR, with its signatures: an SR4000 at 54 Hz before a wall about 2 m away.
   Depth and amplitude tell the settings, and the top left corner is faint and wrapped round. */
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROWS = 144, COLUMNS = 176, PERIOD_US = 1000000 / 54 };
typedef struct {
  int mode, integration, modulation, is_lost;
  unsigned short images[3][ROWS * COLUMNS];
} Camera;

int open_cameras;

static int is_wrapped(int pixel) { return pixel / COLUMNS < 10 && pixel % COLUMNS < 10; }

int SR_OpenUSB(Camera **camera, unsigned serial) {
  if (access(UNPLUGGED, F_OK) == 0 || (serial != 0 && serial != 0x40001234)) return 0;
  *camera = calloc(1, sizeof(Camera));
  return ++open_cameras;
}
int SR_OpenETH(Camera **camera, const char *address) {
  return strcmp(address, "127.0.0.1") ? -1 : SR_OpenUSB(camera, 0);
}
int SR_Close(Camera *camera) { free(camera); open_cameras--; return 0; }
int SR_SetMode(Camera *camera, int mode) { camera->mode = mode; return 0; }
void SR_SetTimeout(Camera *camera, int ms) {}
int SR_SetIntegrationTime(Camera *camera, unsigned char n) { camera->integration = n; return 0; }
int SR_SetModulationFrequency(Camera *camera, int code) { camera->modulation = code; return 0; }
unsigned SR_GetRows(Camera *camera) { return ROWS; }
unsigned SR_GetCols(Camera *camera) { return COLUMNS; }

int SR_Acquire(Camera *camera) {
  camera->is_lost |= access(UNPLUGGED, F_OK) == 0; /* a handle does not survive unplugging */
  if (camera->is_lost) return -1;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  usleep(PERIOD_US - (now.tv_sec * 1000000 + now.tv_nsec / 1000) % PERIOD_US); /* it runs free */
  for (int pixel = 0; pixel < ROWS * COLUMNS; pixel++) {
    int bright = 1000 * (camera->modulation + 1) + camera->integration;
    camera->images[1][pixel] = is_wrapped(pixel) ? 40 : bright;
    camera->images[2][pixel] = 65535;
  }
  return sizeof camera->images;
}

void *SR_GetImage(Camera *camera, unsigned char index) {
  return index < (camera->mode & 0x100 ? 3 : 2) ? camera->images[index] : NULL;
}

int SR_CoordTrfFlt(Camera *camera, char *x, char *y, char *z, int x_step, int y_step, int z_step) {
  for (int pixel = 0; pixel < ROWS * COLUMNS; pixel++) {
    float depth = is_wrapped(pixel) ? 0.9 : 2.0 + 0.001 * camera->integration;
    *(float *)(x + pixel * x_step) = depth * (87.5 - pixel % COLUMNS) / 250;
    *(float *)(y + pixel * y_step) = depth * (71.5 - pixel / COLUMNS) / 250;
    *(float *)(z + pixel * z_step) = depth;
  }
  return 0;
}
